/* The engine's metrics, in Prometheus's text format. */
#pragma once

#include "api/jobs.h"

void vg_metrics_write(struct vg_jobs *jobs, FILE *out);
