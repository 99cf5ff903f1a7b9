/* Batches: the list of them, and one batch judged for any display, as JSON or as a page. */
#pragma once

#include "api/http/request/request.h"

vg_step vg_get_batches, vg_get_batch, vg_get_batch_page;
