/* The parameters of a header's value, as in `form-data; name=clip; filename="a.mov"` (RFC 9110, section 5.6.6). */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Copies the value of the parameter `name`, quoted or not, and cuts it to fit `size`. False if there is none. */
bool vg_header_parameter(const char *header, const char *name, char *value, size_t size);

/* The same for a Content-Disposition's file name, which `filename*` gives best (RFC 8187). */
bool vg_header_file_name(const char *header, char *name, size_t size);
