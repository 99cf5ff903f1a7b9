#include "core/media/workarounds/log_capture.h"

#include "core/util/arithmetic.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

/* Errors about metadata, and about reference frames that a stream entered part-way never had and does not need. */
static const char *const harmless_phrases[] = {
    "SEI", "VUI", "APP", "EXIF", "mmco", "number of reference frames", "co located POCs",
};

static bool reports_damage(int level, const char *format)
{
    /* These two are logged below the error level. */
    if (strstr(format, "concealing") || strstr(format, "EOI missing"))
        return true;

    for (size_t i = 0; i < VG_COUNT(harmless_phrases); i++)
        if (strstr(format, harmless_phrases[i]))
            return false;
    return level <= AV_LOG_ERROR;
}

/* The flag of the context that logged, or NULL. */
static atomic_bool *damage_flag(const void *context)
{
    const AVClass *class = *(const AVClass *const *)context;
    if (class == avformat_get_class())
        return ((const AVFormatContext *)context)->opaque;

    /* An external library with its own threads, such as dav1d, logs at any time, so its messages cannot be attributed
     * to a packet. It drops damaged frames instead. */
    const AVCodecContext *decoder = class == avcodec_get_class() ? context : NULL;
    return decoder && decoder->codec && !decoder->codec->wrapper_name ? decoder->opaque : NULL;
}

static void handle_log(void *context, int level, const char *format, va_list values)
{
    (void)values;

    atomic_bool *damaged = context && level <= AV_LOG_INFO ? damage_flag(context) : NULL;
    if (damaged && reports_damage(level, format))
        atomic_store(damaged, true);
}

static void install_callback(void)
{
    av_log_set_callback(handle_log);
}

void vg_ffmpeg_capture_log(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_callback);
}
