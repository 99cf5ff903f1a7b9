# One non-recursive build. Each folder lists its own files in its module.am.
ACLOCAL_AMFLAGS = -I autotools

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir) $(FFMPEG_CFLAGS) $(HEIF_CFLAGS) $(CORE_CFLAGS) $(SERVICE_CFLAGS) \
	$(CRITERION_CFLAGS) -DVG_SYSCONFDIR='"$(sysconfdir)"'
# Fused multiply-add would make results differ between CPU levels.
AM_CFLAGS = -std=c11 -pthread -ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd -fno-semantic-interposition \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wno-format-truncation \
	$(WERROR_CFLAGS) $(SANITIZER_CFLAGS)
AM_LDFLAGS = -Wl,--as-needed

noinst_LTLIBRARIES = libcore.la
noinst_LIBRARIES = libapi.a libdaemon.a libcli.a
bin_PROGRAMS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = scripts debian .clang-format .clang-tidy

libcore_la_SOURCES =
libcore_la_LIBADD = $(FFMPEG_LIBS) $(HEIF_LIBS) $(VLFEAT_LIBS) $(CORE_LIBS) -lm
libapi_a_SOURCES =
nodist_libapi_a_SOURCES =
libdaemon_a_SOURCES =
libcli_a_SOURCES =
suite_SOURCES =

include core/module.am
include api/module.am
include daemon/module.am
include cli/module.am
include systemd/module.am
include docs/module.am
include tests/module.am
