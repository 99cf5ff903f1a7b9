/* Fuzz targets for the media parsers that do not use FFmpeg: timecodes, the names of sequences, and headers. */
#include "core/media/demux/container_info.h"
#include "core/media/demux/nal.h"
#include "core/media/header/jpeg2000.h"
#include "core/media/io/sequence.h"
#include "core/media/still/exr.h"
#include "core/media/still/heif.h"
#include "core/media/still/jpeg.h"
#include "core/media/still/orientation.h"
#include "core/media/still/photo.h"
#include "core/util/arithmetic.h"
#include "core/util/timecode.h"
#include "tests/fuzz/fuzz.h"

#include <fcntl.h>
#include <unistd.h>

static void start_timecode(void)
{
    FILE *file = seed_open();
    fwrite(&(struct vg_timecode){ 1800, 30000, 1001, 1 }, sizeof(struct vg_timecode), 1, file);
    fputs("01:09:00;02", file);
    fclose(file);
}

/* Input: a raw struct vg_timecode, then text. At any supported rate, formatting and parsing must round-trip. */
static void run_timecode(struct input *input)
{
    struct vg_timecode timecode;
    take_bytes(input, &timecode, sizeof timecode);
    if (timecode.rate_num < 1 || timecode.rate_den < 1)
        return;

    char *text = take_text(input), label[VG_TIMECODE_SIZE], again[VG_TIMECODE_SIZE];
    bool parsed = vg_timecode_parse(&timecode, text);
    struct vg_timecode back = timecode;
    vg_timecode_format(timecode, label);

    if (timecode.rate_num / timecode.rate_den <= 1000) {
        require(vg_timecode_parse(&back, label) && strcmp(vg_timecode_format(back, again), label) == 0);
        require(!parsed || back.frames == timecode.frames);
    }
    free(text);
}

const struct target timecode_target = { "timecode", start_timecode, run_timecode };

static void start_sequence(void)
{
    seed("a.%04d.exr\fa.0009.exr\fa.0010.exr\fa.11.exr");
    seed("v#_##\fv#_99\fv#_100\fv#_102");
}

static char *take_path(struct input *input)
{
    char *name = take_text(input), *path;
    require(asprintf(&path, "frames/%s", strchr(name, '/') ? "" : name) > 0);
    free(name);
    return path;
}

/* Input: a pattern, then the names of files. Every frame that is found must exist. */
static void run_sequence(struct input *input)
{
    char *pattern = take_path(input), path[PATH_MAX];
    empty_folder("frames");
    for (int i = 0; i < 8 && input->size; i++) {
        char *name = take_path(input);
        int file = creat(name, 0600);
        if (file >= 0)
            close(file);
        free(name);
    }

    struct vg_error error = { 0 };
    struct vg_location location = vg_location_from_path(pattern, NULL);
    int first, count;
    if (vg_is_sequence(pattern) && accepted(vg_sequence_find(&location, &first, &count, &error), &error))
        for (int i = 0; i < count; i++)
            require(access(vg_sequence_frame(&location, first + i, path).path, F_OK) == 0);
    free(pattern);
}

const struct target sequence_target = { "sequence", start_sequence, run_sequence };

#define EXR_CHANNEL(name) name "\0................"
#define EXR_WINDOW(name)                                                                                               \
    name "\0box2i\0\20\0\0\0"                                                                                          \
         "\1\0\0\0\1\0\0\0\1\0\0\0\1\0\0\0"
#define EXR_PART(size, side)                                                                                           \
    "view\0string\0" size "\0\0\0" side "chunkCount\0int\0\4\0\0\0\1\0\0\0" EXR_WINDOW("dataWindow")                   \
        EXR_WINDOW("displayWindow") "channels\0chlist\0\23\0\0\0" EXR_CHANNEL("Y") "\0\0"
#define TIFF_ORIENTATION "MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0\6\0\0"

/* MPO, multi-view EXR, multi-part EXR, TIFF, PNG, WebP, QuickTime, Matroska, AVI, FLV, ASF, a program stream, JPEG
 * 2000, NAL units, and a transport stream. */
static void start_headers(void)
{
    seed("\xFF\xD8\xFF\xE2\0\x3C"
         "MPF\0"
         "MM\0*\0\0\0\10"
         "\0\1"
         "\xB0\2\0\7\0\0\0\40\0\0\0\26"
         "\0\2\0\2\0\0\0\10\0\0\0\0...."
         "\0\2\0\2\0\0\0\10\0\0\0\20...."
         "\xFF\xE1\0\26GPano:ProjectionType\xFF\xDA");

    seed("v/1\1\2\0\0\0"
         "multiView\0stringvector\0\21\0\0\0"
         "\4\0\0\0left\5\0\0\0right"
         "channels\0chlist\0\134\0\0\0" EXR_CHANNEL("Y") EXR_CHANNEL("right.B") EXR_CHANNEL("right.G")
             EXR_CHANNEL("right.R") "\0\0"
                                    "timeCode\0timecode\0\4\0\0\0\1\2\3\4"
                                    "compression\0compression\0\1\0\0\0\3"
                                    "tiles\0tiledesc\0\11\0\0\0\1\0\0\0\1\0\0\0\0" EXR_WINDOW("dataWindow")
                                        EXR_WINDOW("displayWindow") "\0........");
    seed("v/1\1\2\20\0\0" EXR_PART("\4", "left")
             EXR_PART("\5", "right") "\0"
                                     "\x70\1\0\0\0\0\0\0\x70\1\0\0\0\0\0\0" EXR_CHANNEL("pixels") EXR_CHANNEL("pixels")
                                         EXR_CHANNEL("pixels"));

    seed(TIFF_ORIENTATION);
    seed("\x89PNG\r\n\x1A\n\0\0\0\26eXIf" TIFF_ORIENTATION);
    seed("RIFF....WEBPVP8X\0\0\0\0EXIF\26\0\0\0" TIFF_ORIENTATION);

    seed("\0\0\0\10ftyp"
         "\0\0\0\54moov"
         "\0\0\0\10mvex"
         "\0\0\0\24stsdprji\0\0\0\0rect"
         "\0\0\0\1mdat\0\0\0\0\0\0\0\20");
    seed("\x1A\x45\xDF\xA3\x80"
         "\x18\x53\x80\x67\xFF"
         "\x16\x54\xAE\x6B\x84\x76\x71\x81\3");
    seed("RIFF\4\0\0\0AVI ");
    seed("FLV\1\0\10filesize\0\x40\x59\0\0\0\0\0\0");
    seed("\x30\x26\xB2\x75\xA1\xDC\xAB\x8C\x47\xA9\xCF\x11\x8E\xE4\x00\xC0\x0C\x20\x53\x65"
         "................................");
    seed("\0\0\1\xBA\x44........\xF8\0\0\1\xE0\0\4....");
    seed("\xFF\x4F\xFF\x51\0\2\xFF\x52\0\10.....\5\xFF\x90..........");
    seed("\1\0\0\0\3\0\0\1\24\0\0\0\0\1\2\10................");

    uint8_t packets[5 * 188 + 1];
    memset(packets, 0x47, sizeof packets);
    seed_bytes(packets, sizeof packets);
}

static void rewrite_exr(const struct input *input, const struct vg_photo_view *view)
{
    uint8_t *copy = malloc(input->size + !input->size);
    require(copy);

    vg_exr_select_view(memcpy(copy, input->data, input->size), input->size, view);
    free(copy);
}

/* Every view that is found can be read. */
static void read_views(const struct vg_file *file)
{
    struct vg_error error = { 0 };
    struct vg_photo photo;
    accepted(vg_heif_refuse_others(file, "file", &error), &error);
    if (!accepted(vg_photo_inspect(file, "file", &photo, &error), &error))
        return;

    AVPacket *packet = av_packet_alloc();
    for (int i = 0; i < photo.view_count; i++) {
        require(photo.views[i].offset + photo.views[i].size <= file->size);
        require(packet && vg_photo_read_view(file, "file", &photo.views[i], packet, &error) == VG_OK);
    }
    av_packet_free(&packet);
}

static void run_headers(struct input *input)
{
    struct vg_error error = { 0 };
    struct vg_file file;
    struct vg_photo photo = { 0 };
    write_file("file", input->data, input->size);
    require(!vg_file_open(&(struct vg_location){ "file", "file", NULL }, &file, &error));

    vg_container_info_read(&file);
    read_views(&file);
    vg_file_close(&file);

    /* Here the bytes end where their allocation does, so that ASan detects a read past them. */
    accepted(vg_exr_inspect(input->data, input->size, "file", &photo, &error), &error);
    require(vg_jpeg2000_wavelet_levels(input->data, input->size) <= UINT8_MAX);
    vg_jpeg_inspect(input->data, input->size, &photo);
    static const enum AVCodecID oriented[] = { AV_CODEC_ID_DPX, AV_CODEC_ID_TIFF, AV_CODEC_ID_PNG, AV_CODEC_ID_WEBP };
    for (size_t i = 0; i < VG_COUNT(oriented); i++)
        require((unsigned)vg_orientation_read(oriented[i], input->data, input->size) < 2 * VG_TRANSPOSE);
    rewrite_exr(input, &(struct vg_photo_view){ 0 });
    rewrite_exr(input, &(struct vg_photo_view){ .name = "right" });

    AVPacket packet = { .data = (uint8_t *)input->data, .size = (int)input->size };
    AVCodecParameters stream = { .codec_id = AV_CODEC_ID_H264,
                                 .extradata = packet.data,
                                 .extradata_size = packet.size };
    for (int i = 0; i < 2; i++, stream.codec_id = AV_CODEC_ID_HEVC) {
        vg_packet_has_second_view(&stream, &packet);
        vg_packet_has_zeroed_slice(&stream, &packet);
    }
}

const struct target headers_target = { "headers", start_headers, run_headers };
