/* Signing a waiver, and withdrawing one. The list of them is a view. */
#pragma once

#include "api/http/request/request.h"

vg_step vg_begin_waiver, vg_post_waiver, vg_delete_waiver;
