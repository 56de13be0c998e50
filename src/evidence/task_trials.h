#define TASK_TRIALS(X)
