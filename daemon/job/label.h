/* The labels of batches. Two that look the same are the same, whatever keyboard or file system they came from. */
#pragma once

#include "core/util/status.h"

/* The text in Unicode's composed form (NFC), without spaces at its ends. Freed with free(); NULL when out of memory. */
char *vg_label_normalize(const char *text);

/* Refuses a normalized label that the path of a URL cannot name. */
enum vg_status vg_label_check(const char *label, struct vg_error *error);
