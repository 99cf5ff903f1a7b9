#pragma once

#include "core/judge/extremes.h"
