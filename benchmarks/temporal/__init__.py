"""The cases of Temporal, which only jsengine and Node 26 among the engines have."""
