#include "core/media/subtitles/normalise.h"

#include "core/media/subtitles/limits.h"
#include "core/util/arithmetic.h"
#include "core/util/text.h"

#include <ctype.h>
#include <stdlib.h>

static const char DIGITS[] = "0123456789", ARROW[] = "-->";

struct normaliser {
    FILE *out;
    bool is_webvtt;
    int line_number, cue_count;

    bool after_blank; /* the previous line was blank, or there was none */
    bool in_cue;      /* rather than before the first, or after a comment */

    /* A line of text is held back until the next shows whether it was the following cue's number or name. */
    const char *held;
    bool held_starts_block, held_is_first_text;
};

/* The length of what may be a time at the start of the text: three or more numbers with punctuation between; or 0. */
static size_t time_length(const char *text)
{
    size_t length = strspn(text, "0123456789:;,.");
    int separators = 0;

    for (size_t i = 1; i < length; i++)
        separators += !isdigit((unsigned char)text[i - 1]) && isdigit((unsigned char)text[i]);
    return isdigit((unsigned char)*text) && separators >= 2 && memchr(text, ':', length) ? length : 0;
}

/* A timing line is a time, an arrow and a time. With two of the three it is a mistyped one, rather than dialogue. */
static bool is_meant_as_timing(const char *line)
{
    const char *arrow = strstr(line, "->");
    if (arrow && time_length(arrow + 2 + strspn(arrow + 2, " \t")))
        return true;

    size_t start = time_length(line);
    const char *next = line + start;
    while (*next && !isalnum((unsigned char)*next))
        next++;
    return start && (time_length(next) || (arrow && arrow < next));
}

/* Reads [HH:]MM:SS,mmm and any spaces after it, and writes a point over the comma. Returns milliseconds, or -1. */
static int read_time(char **text)
{
    int seconds = 0, fields = 0;
    char *at = *text;

    for (char separator = ':'; separator == ':'; separator = *at++) {
        size_t digits = strspn(at, DIGITS);
        if (digits < 1 || digits > 2 || ++fields > 3 || !at[digits])
            return -1;
        seconds = 60 * seconds + (int)strtol(at, &at, 10);
    }
    if (fields < 2 || !strchr(",.", at[-1]) || strspn(at, DIGITS) != 3)
        return -1;

    at[-1] = '.';
    int milliseconds = 1000 * seconds + (int)strtol(at, &at, 10);
    *text = at + strspn(at, " \t");
    return milliseconds;
}

static enum vg_status check_timing(const struct normaliser *self, char *line, struct vg_error *error)
{
    char typed[80];
    snprintf(typed, sizeof typed, "%s", line);

    int start_ms = read_time(&line), end_ms = -1;
    if (start_ms >= 0 && strncmp(line, ARROW, strlen(ARROW)) == 0) {
        line += strlen(ARROW);
        line += strspn(line, " \t");
        end_ms = read_time(&line);
    }

    if (end_ms < 0)
        return vg_fail(error, VG_BAD_SUBTITLES,
                       "line %d has the times \"%s\"; write them as 00:01:02,500 --> 00:01:04,000", self->line_number,
                       typed);
    if (end_ms < start_ms)
        return vg_fail(error, VG_BAD_SUBTITLES, "the cue on line %d ends before it starts: \"%s\"", self->line_number,
                       typed);
    return VG_OK;
}

/* Text outside a cue is a title or a comment, and is left out. */
static void write_held(struct normaliser *self)
{
    if (self->held && self->in_cue)
        fprintf(self->out, "%s\n", self->held);
    self->held = NULL;
}

/* Called at a timing line. A number counts even if a blank line is missing before it, or is added after it. */
static bool held_is_identifier(const struct normaliser *self)
{
    bool is_number = self->held[strspn(self->held, DIGITS)] == '\0';
    if (self->held_starts_block)
        return is_number || !self->after_blank;
    return is_number && !self->after_blank && !self->held_is_first_text;
}

static enum vg_status start_cue(struct normaliser *self, char *line, struct vg_error *error)
{
    if (++self->cue_count > VG_MAX_CUES)
        return vg_fail(error, VG_TOO_LARGE, "it has more than the limit of %d cues; split it into reels", VG_MAX_CUES);
    if (check_timing(self, line, error))
        return error->status;

    if (self->held && held_is_identifier(self))
        self->held = NULL;
    write_held(self);

    fprintf(self->out, "\n%s\n", line);
    self->in_cue = true;
    return VG_OK;
}

static bool starts_with_word(const char *line, const char *word)
{
    size_t length = strlen(word);
    return strncmp(line, word, length) == 0 && (!line[length] || isblank((unsigned char)line[length]));
}

static bool starts_comment(const char *line)
{
    static const char *const keywords[] = { "WEBVTT", "NOTE", "STYLE", "REGION" };

    for (size_t i = 0; i < VG_COUNT(keywords); i++)
        if (starts_with_word(line, keywords[i]))
            return true;
    return false;
}

static void add_text(struct normaliser *self, const char *line)
{
    self->held_is_first_text = !self->held;
    self->held_starts_block = self->after_blank;
    write_held(self);
    self->held = line;
}

static enum vg_status add_line(struct normaliser *self, char *line, struct vg_error *error)
{
    if (!self->cue_count && starts_with_word(line, "WEBVTT"))
        self->is_webvtt = true;

    if (self->is_webvtt && self->after_blank && starts_comment(line)) {
        write_held(self);
        self->in_cue = false;
        return VG_OK;
    }

    if (is_meant_as_timing(line))
        return start_cue(self, line, error);
    add_text(self, line);
    return VG_OK;
}

enum vg_status vg_subtitles_normalise(char *text, FILE *out, bool *is_webvtt, struct vg_error *error)
{
    struct normaliser self = { .out = out, .after_blank = true };

    while (*text) {
        char *line = vg_take_line(&text);
        self.line_number++;
        if (*line && add_line(&self, line, error))
            return error->status;
        self.after_blank = !*line;
    }
    write_held(&self);

    *is_webvtt = self.is_webvtt;
    return VG_OK;
}
