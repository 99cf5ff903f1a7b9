/* A job and its report, as a person reads them at a terminal. */
#pragma once

#include <jansson.h>
#include <stdio.h>

void vg_print_summary(const json_t *job, const json_t *report, FILE *out);
