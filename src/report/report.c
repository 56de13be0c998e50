#include "report/report.h"

#define FORMAT_NAME(name, extension) #name,
#define FORMAT_EXTENSION(name, extension) extension,
#define FORMAT_POINTER(name, extension) render_##name,

const char *const format_names[FORMAT_COUNT] = { FORMATS(FORMAT_NAME) };
const char *const format_extensions[FORMAT_COUNT] = { FORMATS(FORMAT_EXTENSION) };
renderer *const renderers[FORMAT_COUNT] = { FORMATS(FORMAT_POINTER) };
