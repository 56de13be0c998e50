#include "evidence/checks.h"

#define CHECK_NAME(id, suffix, name, ...) name,
#define CHECK_INFO(id, suffix, name, ...) { __VA_ARGS__ },

const char *const check_names[CHECK_TOTAL] = { CHECKS(CHECK_NAME) };
const struct check_info check_info[CHECK_TOTAL] = { CHECKS(CHECK_INFO) };
const char *const level_names[LEVEL_COMMAND] = { "quick", "full" };
