/* The one version of everything that is stored: the database, the archives of frames, and parts. */
#pragma once

enum { VG_FORMAT_VERSION = 2 };
