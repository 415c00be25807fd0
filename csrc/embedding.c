/* See embedding.h. */
#include "embedding.h"

__thread void *js_entered_isolate;
void (*js_raise_pending)(void);
