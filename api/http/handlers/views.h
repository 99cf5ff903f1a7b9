/* A job's results: the views that are made from its frames, and the files that a verification leaves. */
#pragma once

#include "api/http/request/request.h"

vg_step vg_get_job_view, vg_get_frame_view, vg_get_output_file;
