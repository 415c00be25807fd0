/* base/python.pxd says what each of these does. */
#ifndef JSENGINE_PYTHON_SERVICES_H
#define JSENGINE_PYTHON_SERVICES_H
#include <stddef.h>

void js_note_interpreter(void);
int js_attach_thread(void);
void js_release_thread(void);
int js_holds_gil(void);
char *js_new_arena(size_t size, void **owner);
void js_free_arena(void *owner, size_t size);
#endif
