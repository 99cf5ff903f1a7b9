/* Workaround: detecting damaged packets from the text of FFmpeg's log.
 *
 * Most decoders conceal damage and return success, and with frame threads the frame's error flags are lost too. The
 * Matroska demuxer likewise skips what it cannot parse. Both do log it. A decoding thread logs on a copy of the context
 * that carries the `opaque` which was set when its packet was sent, so a log callback can attribute the damage to the
 * exact packet at any number of threads. This relies on that copy, and on the wording of a few messages.
 *
 * Versions: FFmpeg 5.1 to 7.1. Check the phrases in log_capture.c against each new major version.
 * Remove when: decoders set decode_error_flags for all damage at any number of threads, and the Matroska demuxer flags
 * the packet that follows a gap. */
#pragma once

/* Installs a log callback for the whole process, which prints nothing. Call it before any other use of FFmpeg.
 *
 * From then on, the `opaque` of every decoder and demuxer must be NULL or point to an atomic_bool, which is set when
 * that context logs damage. */
void vg_ffmpeg_capture_log(void);
