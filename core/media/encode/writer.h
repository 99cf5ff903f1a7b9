/* Writes frames to a movie with its sound, or to picture files. */
#pragma once

#include "core/media/encode/choice.h"
#include "core/media/io/file.h"
#include "core/media/io/heartbeat.h"

#include <jansson.h>
#include <libavformat/avformat.h>

/* The part of a source movie whose sound and chapters go with the frames. It is all zero for pictures. */
struct vg_excerpt {
    struct vg_location location;
    const AVFormatContext *container; /* for its tags and chapters; the sound is read from one of its own */
    double start_s;                   /* of the first frame, on that container's clock */
    double duration_s;
    bool cut_at_start, cut_at_end; /* the frames are not the source's first, or not its last */
};

/* All is borrowed, and must outlive the writer. */
struct vg_writer_params {
    const char *path; /* of a file that may be replaced, or a sequence's pattern */
    const char *name; /* for messages */
    const struct vg_file_type *type;
    const struct vg_encoding *encoding;
    const struct vg_video_format *video;
    int threads;
    struct vg_heartbeat heartbeat; /* sent for each packet */

    /* For a movie */
    int track_count;              /* 2 if each eye has its own, the left first */
    struct vg_excerpt sources[2]; /* the second only if the movie is made from two files, and is then the right's */
    struct vg_excerpt sound;      /* the one of those whose sound is written */
    const char *reel_names[2];    /* of each track; may be NULL */
    json_t *notes;                /* an array, which gets what changes about the sound and tags, as in io/warnings.h */

    /* For pictures */
    bool is_sequence;
    int first_number;
    const AVPacket *source_picture; /* the source's first file, if it is of the same type; else NULL */
};

struct vg_writer {
    /* The frame has the encoding's format, and a time and side data that the writer may change. The tracks of a movie
     * take turns. */
    enum vg_status (*write)(struct vg_writer *writer, int track, AVFrame *frame, struct vg_error *error);

    /* Completes and closes the files, which are not yet durable. */
    enum vg_status (*finish)(struct vg_writer *writer, struct vg_error *error);
    void (*close)(struct vg_writer *writer);
};

/* Close the writer, if there is one, even if these fail. */
enum vg_status vg_movie_writer_open(const struct vg_writer_params *params, struct vg_writer **writer,
                                    struct vg_error *error);
enum vg_status vg_picture_writer_open(const struct vg_writer_params *params, struct vg_writer **writer,
                                      struct vg_error *error);
