AC_INIT([Vergence], [1.0.0], [], [vergence])

# After each test Autoconf runs "rm -f core ..." to drop core dumps, but here core is a folder.
rm() { if test "$2" = core; then shift 2; set -- -f "$@"; fi; command rm "$@"; }

AC_CONFIG_SRCDIR([core/util/status.h])
AC_CONFIG_AUX_DIR([autotools])
AC_CONFIG_MACRO_DIRS([autotools])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects serial-tests tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_SYS_LARGEFILE
AC_SUBST([ARFLAGS], [cr])
AR_FLAGS=cr
AM_PROG_AR
LT_INIT([disable-static])

AC_C_BIGENDIAN([AC_MSG_ERROR([frame records are little-endian, and this machine is not])])

# Any other library that the prefix has is taken from there too, since its headers hide the system's.
AC_ARG_WITH([ffmpeg], [AS_HELP_STRING([--with-ffmpeg=PREFIX], [build against the FFmpeg that is installed there])])
AS_IF([test -n "$with_ffmpeg"],
      [AS_IF([test -f "$with_ffmpeg/lib/pkgconfig/libavcodec.pc"], [],
             [AC_MSG_ERROR([--with-ffmpeg needs the folder that has lib/pkgconfig/libavcodec.pc])])
       export PKG_CONFIG_PATH="$with_ffmpeg/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"
       LDFLAGS="$LDFLAGS -Wl,-rpath,$with_ffmpeg/lib"

       # The system's libheif would otherwise load the system's C++ library first, which may be too old for the prefix.
       AS_IF([test -f "$with_ffmpeg/lib/libstdc++.so.6"],
             [LDFLAGS="$LDFLAGS -Wl,--push-state,--no-as-needed,$with_ffmpeg/lib/libstdc++.so.6,--pop-state"])])

PKG_CHECK_MODULES([FFMPEG], [libavformat >= 59 libavcodec libswscale libswresample libavutil])
AC_SUBST([FFMPEG_USED], ["libavcodec $($PKG_CONFIG --modversion libavcodec) of ${with_ffmpeg:-the system}"])
PKG_CHECK_MODULES([HEIF], [libheif >= 1.15])
PKG_CHECK_MODULES([CORE], [jansson libturbojpeg vpx libpng libzstd zlib liburiparser libconfuse gnutls expat uchardet uuid])
PKG_CHECK_MODULES([SERVICE], [libmicrohttpd libuv sqlite3 libcurl libsystemd])
PKG_CHECK_MODULES([CRITERION], [criterion], [have_criterion=yes], [have_criterion=no])
AM_CONDITIONAL([HAVE_CRITERION], [test "$have_criterion" = yes])

# VLFeat has no pkg-config file, and some distributions build it without SIFT.
AC_CHECK_LIB([vl], [vl_sift_new], [AC_SUBST([VLFEAT_LIBS], [-lvl])],
             [AC_MSG_ERROR([VLFeat with SIFT is needed (Debian: libvlfeat-dev)])])

AC_SEARCH_LIBS([u8_mbtouc], [unistring], [], [AC_MSG_ERROR([libunistring is needed (Debian: libunistring-dev)])])
AC_SEARCH_LIBS([csv_parse], [csv], [], [AC_MSG_ERROR([libcsv is needed (Debian: libcsv-dev)])])

# The first python3 on the path may be a private one, without the system's modules.
AC_CACHE_CHECK([for a Python 3 with yaml], [ac_cv_path_PYTHON_WITH_YAML],
    [AC_PATH_PROGS_FEATURE_CHECK([PYTHON_WITH_YAML], [python3],
        [AS_IF(["$ac_path_PYTHON_WITH_YAML" -c 'import yaml' 2>/dev/null],
               [ac_cv_path_PYTHON_WITH_YAML=$ac_path_PYTHON_WITH_YAML ac_path_PYTHON_WITH_YAML_found=:])],
        [AC_MSG_ERROR([Python 3 with yaml is needed to build (Debian: python3-yaml)])],
        [/usr/bin$PATH_SEPARATOR$PATH])])
AC_SUBST([PYTHON_WITH_YAML], [$ac_cv_path_PYTHON_WITH_YAML])

AC_ARG_VAR([CHART_JS], [the path of Chart.js 3's chart.min.js, which is built into the dashboard])
: "${CHART_JS:=/usr/share/javascript/chart.js/chart.min.js}"
AS_IF([test -r "$CHART_JS"], [], [AC_MSG_ERROR([Chart.js is needed (Debian: libjs-chart.js); or set CHART_JS])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR_CFLAGS], [-Werror])])

AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
      [AC_SUBST([SANITIZER_CFLAGS], ["-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"])])

AC_CHECK_PROG([HELP2MAN], [help2man], [help2man])
AM_CONDITIONAL([HAVE_HELP2MAN], [test -n "$HELP2MAN"])

AC_CONFIG_FILES([Makefile vergence.pc:api/library/vergence.pc.in])
AC_OUTPUT
