/* Listing, reading, stopping and deleting jobs. */
#pragma once

#include "api/http/request/request.h"

vg_step vg_get_jobs, vg_get_job, vg_post_stop, vg_post_retry, vg_delete_job;
