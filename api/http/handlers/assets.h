/* The files that are built into the program: the dashboard, and the API's description. */
#pragma once

#include "api/http/request/request.h"

vg_step vg_get_page, vg_get_asset, vg_get_openapi;
