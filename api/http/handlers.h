/* The first step of each route, by the file that holds it. */
#pragma once

#include "api/http/request.h"

vg_step vg_get_health, vg_get_metrics, vg_get_screens, vg_get_profiles; /* about.c */
vg_step vg_get_page, vg_get_asset, vg_get_openapi;                      /* assets.c */
vg_step vg_get_session, vg_post_session, vg_delete_session;             /* access.c */
vg_step vg_begin_job, vg_begin_verification, vg_post_submission;        /* submit.c */
vg_step vg_get_jobs, vg_get_job, vg_post_stop, vg_delete_job;           /* jobs.c */
vg_step vg_get_view, vg_get_verification_file;                          /* views.c */
vg_step vg_get_events;                                                  /* events.c */
