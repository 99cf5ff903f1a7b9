/* A job's findings against those of the version before it. */
#pragma once

#include "api/http/request/request.h"

vg_step vg_get_comparison;
