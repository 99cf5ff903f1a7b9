/* The one version of everything that is stored: the database, archives of frames, live totals and parts.
 *
 * Every older version is read, and a newer one is refused with VG_STORE_TOO_NEW and left untouched. Appending a member
 * to the frame record needs no new version, because each segment states the size of its records. */
#pragma once

enum { VG_FORMAT_VERSION = 2 };
