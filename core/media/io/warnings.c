#include "core/media/io/warnings.h"

enum vg_status vg_warn(json_t *warnings, struct vg_error *error, const char *code, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    json_t *detail = json_vsprintf(format, values);
    va_end(values);

    json_t *warning = json_pack("{s:s, s:o}", "code", code, "detail", detail);
    return json_array_append_new(warnings, warning) == 0 ? VG_OK : vg_fail_memory(error);
}
