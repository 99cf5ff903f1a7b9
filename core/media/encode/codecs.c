#include "core/media/encode/codecs.h"

#include "core/util/arithmetic.h"

#include <libavutil/avstring.h>
#include <string.h>

/* Every setting is lossless, or well past the point where a loss can be seen. At so high a rate, x264's and x265's
 * slower presets only make the file smaller. */
static const struct vg_codec codecs[] = {
    {
        .name = "prores",
        .title = "ProRes",
        .encoder = "prores_aw",
        .id = AV_CODEC_ID_PRORES,
        /* 422 HQ and 4444 */
        .profiles = { { "yuv422p10", "profile=3" }, { "yuv444p10,yuva444p10", "profile=4" } },
        .compression = 5,
        .range = AVCOL_RANGE_MPEG,
        .needs_even_width = true,
        .codes_fields = true,
    },
    {
        .name = "dnxhr",
        .title = "DNxHR",
        .encoder = "dnxhd",
        .id = AV_CODEC_ID_DNXHD,
        .profiles = { { "yuv422p", "profile=dnxhr_hq" },
                      { "yuv422p10", "profile=dnxhr_hqx" },
                      { "yuv444p10,gbrp10", "profile=dnxhr_444" } },
        .compression = 4,
        .range = AVCOL_RANGE_MPEG,
        .matrix = AVCOL_SPC_BT709,
        .min_width = 256,
        .min_height = 120,
    },
    {
        .name = "h264",
        .title = "H.264",
        .encoder = "libx264",
        .id = AV_CODEC_ID_H264,
        .profiles = { { .pixels = "yuv420p,yuv422p,yuv444p,yuv420p10,yuv422p10,yuv444p10" } },
        .options = "preset=veryfast crf=10",
        .compression = 10,
        .codes_fields = true,
        .has_captions = true,
    },
    {
        .name = "hevc",
        .title = "HEVC",
        .encoder = "libx265",
        .id = AV_CODEC_ID_HEVC,
        .profiles = { { .pixels =
                            "yuv420p,yuv422p,yuv444p,yuv420p10,yuv422p10,yuv444p10,yuv420p12,yuv422p12,yuv444p12" } },
        .options = "preset=superfast crf=10",
        .compression = 12,
        .min_width = 64,
        .min_height = 64,
    },
    {
        .name = "ffv1",
        .title = "FFV1",
        .encoder = "ffv1",
        .id = AV_CODEC_ID_FFV1,
        .profiles = { { .pixels =
                            "yuv420p,yuv422p,yuv444p,yuv420p10,yuv422p10,yuv444p10,yuv444p16,gbrp10,gbrp16,gbrap16" } },
        .options = "level=3 g=1",
        .compression = 2,
        .codes_fields = true,
    },
    {
        .name = "png",
        .title = "PNG",
        .encoder = "png",
        .id = AV_CODEC_ID_PNG,
        .profiles = { { .pixels = "rgb24,rgba,rgb48be,rgba64be,gray,gray16be" } },
        .compression = 1.5,
        .has_icc_profile = true,
    },
    {
        .name = "tiff",
        .title = "TIFF",
        .encoder = "tiff",
        .id = AV_CODEC_ID_TIFF,
        .profiles = { { .pixels = "rgb24,rgba,rgb48le,rgba64le,gray,gray16le" } },
        .options = "compression_algo=raw",
        .compression = 1,
    },
    {
        .name = "dpx",
        .title = "DPX",
        .encoder = "dpx",
        .id = AV_CODEC_ID_DPX,
        .profiles = { { .pixels = "rgb24,rgba,gbrp10le,gbrp12le,rgb48le,rgba64le" } },
        .compression = 0.75, /* 10 and 12 bits are padded */
    },
    {
        .name = "exr",
        .title = "OpenEXR",
        .encoder = "exr",
        .id = AV_CODEC_ID_EXR,
        .profiles = { { .pixels = "gbrpf32,gbrapf32,grayf32" } },
        .options = "compression=zip16",
        .compression = 2,
    },
    {
        .name = "jpeg",
        .title = "JPEG",
        .encoder = "mjpeg",
        .id = AV_CODEC_ID_MJPEG,
        .profiles = { { .pixels = "yuv420p,yuv422p,yuv444p" } },
        .options = "qmin=1 qmax=1 lmin=1",
        .compression = 4,
        .range = AVCOL_RANGE_JPEG,
        .matrix = AVCOL_SPC_BT470BG,
        .has_icc_profile = true,
    },
};

#define PCM "pcm_u8,pcm_s16le,pcm_s16be,pcm_s24le,pcm_s24be,pcm_s32le,pcm_s32be,pcm_f32le,pcm_f64le"

static const struct vg_file_type file_types[] = {
    {
        .title = "QuickTime",
        .extensions = "mov,qt",
        .codecs = "prores,dnxhr,h264,hevc,png",
        .muxer = "mov",
        .sound_codecs = PCM ",pcm_f32be,pcm_f64be,aac,alac,ac3,eac3,mp3",
        .sound_codec = AV_CODEC_ID_PCM_S24LE,
        .has_chapters = true,
        .tags_orientation = true,
    },
    {
        .title = "MP4",
        .extensions = "mp4,m4v",
        .codecs = "h264,hevc",
        .muxer = "mp4",
        .sound_codecs = "aac,alac,ac3,eac3,mp3,opus,flac",
        .sound_codec = AV_CODEC_ID_AAC,
        .sound_rate = 48000,
        .has_chapters = true,
        .tags_orientation = true,
        .tags_layout = true,
    },
    {
        .title = "Matroska",
        .extensions = "mkv,mk3d",
        .codecs = "h264,hevc,prores,dnxhr,ffv1",
        .muxer = "matroska",
        .sound_codecs = PCM ",aac,alac,ac3,eac3,dts,truehd,mp2,mp3,opus,vorbis,flac",
        .sound_codec = AV_CODEC_ID_PCM_S24LE,
        .has_chapters = true,
        .tags_layout = true,
        .tags_eye_order = true,
    },
    {
        /* Its sound must last exactly as long as its picture, so none is copied. PCM loses nothing by that. */
        .title = "MXF",
        .extensions = "mxf",
        .codecs = "dnxhr,prores",
        .muxer = "mxf",
        .sound_codecs = "",
        .sound_codec = AV_CODEC_ID_PCM_S24LE,
        .sound_rate = 48000,
        .has_one_track = true,
        .has_constant_rate = true,
    },
    { .title = "PNG", .extensions = "png,pns", .codecs = "png" },
    { .title = "TIFF", .extensions = "tif,tiff", .codecs = "tiff" },
    { .title = "DPX", .extensions = "dpx", .codecs = "dpx" },
    { .title = "OpenEXR", .extensions = "exr", .codecs = "exr" },
    { .title = "JPEG", .extensions = "jpg,jpeg,jps", .codecs = "jpeg" },
};

const struct vg_codec *vg_codec_named(const char *name)
{
    for (size_t i = 0; i < VG_COUNT(codecs); i++)
        if (strcmp(codecs[i].name, name) == 0)
            return &codecs[i];
    return NULL;
}

const struct vg_file_type *vg_file_type_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < VG_COUNT(file_types); i++)
        if (av_match_name(dot + 1, file_types[i].extensions))
            return &file_types[i];
    return NULL;
}
