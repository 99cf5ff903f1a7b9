/* The database's schema, as the steps that build it. */
#pragma once

#include "core/record/format.h"

/* vg_migrations[n] is the SQL that turns version n into version n + 1. Version 0 is an empty file, so a new database
 * takes the same steps as an old one. Each runs in one transaction, with foreign keys off. A step that has been
 * released never changes. The SQL function origin_only() is vg_url_origin_only(), and search.h has others. */
extern const char *const vg_migrations[VG_FORMAT_VERSION];
