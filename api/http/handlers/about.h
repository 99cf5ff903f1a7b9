/* What the service says about itself: its health, metrics, screens and profiles. */
#pragma once

#include "api/http/request/request.h"

vg_step vg_get_health, vg_get_metrics, vg_get_screens, vg_get_profiles;
