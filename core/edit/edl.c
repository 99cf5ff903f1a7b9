#include "core/edit/edl.h"

#include "core/util/text.h"
#include "core/util/timecode.h"

#include <ctype.h>
#include <strings.h>

static const char DIGITS[] = "0123456789", BLANKS[] = " \t";

enum clip_role { FROM_CLIP, TO_CLIP, KEY_CLIP, CLIP_ROLES };

struct reader {
    struct vg_edl *edl;
    int line;
    bool drop_frame; /* by the latest FCM line */

    /* The lines of one event, which the comments after them name. */
    int group_start;
    const char *clip_names[CLIP_ROLES];
    bool has_names, has_speed;
};

static bool is_number(const char *word)
{
    return *word && !word[strspn(word, DIGITS)];
}

static bool is_word(const char *word, const char *expected)
{
    return strcasecmp(word, expected) == 0;
}

/* What follows `words` and any colon, or NULL if the text does not start with them. */
static char *after(char *text, const char *words)
{
    size_t length = strlen(words);
    return strncasecmp(text, words, length) == 0 ? text + length + strspn(text + length, ": \t") : NULL;
}

/* Cuts the last word off a line that has no spaces at its ends. It is empty once there are no more. Lines are read from
 * the right, because a reel's name may have spaces. */
static const char *take_last_word(char *line, size_t *length)
{
    size_t start = *length;
    while (start > 0 && !isblank((unsigned char)line[start - 1]))
        start--;

    line[*length] = '\0';
    *length = start;
    while (*length > 0 && isblank((unsigned char)line[*length - 1]))
        --*length;
    return line + start;
}

/* An event that is damaged must be refused, but a note may start with a number too. Only an event has a timecode. */
static bool is_meant_as_event(const char *line)
{
    size_t digits = strspn(line, DIGITS);
    if (!digits || !isblank((unsigned char)line[digits]))
        return false;

    int separators = 0;
    for (const char *at = line + digits; *at && separators < 3; at++) {
        if (strchr(":;.,", *at) && isdigit((unsigned char)at[-1]) && isdigit((unsigned char)at[1]))
            separators++;
        else if (!isdigit((unsigned char)*at))
            separators = 0;
    }
    return separators == 3;
}

static enum vg_status read_timecodes(char *line, size_t *length, struct vg_edl_event *event, struct vg_error *error)
{
    enum { SOURCE_IN, SOURCE_OUT, RECORD_IN, RECORD_OUT, TIMECODES };
    const char *words[TIMECODES];
    struct vg_timecode timecodes[TIMECODES];

    for (int i = TIMECODES - 1; i >= 0; i--) {
        words[i] = take_last_word(line, length);
        timecodes[i] = VG_ANY_RATE;
        if (!vg_timecode_parse(&timecodes[i], words[i]))
            return vg_fail(error, VG_BAD_EDIT,
                           "line %d has \"%.40s\" in place of a timecode; an event ends with four, such as 01:00:00:00",
                           event->line, words[i]);
    }
    if (vg_timecode_unwrap(timecodes[RECORD_IN], timecodes[RECORD_OUT].frames) < timecodes[RECORD_IN].frames)
        return vg_fail(error, VG_BAD_EDIT, "line %d has its record out, %s, before its record in, %s", event->line,
                       words[RECORD_OUT], words[RECORD_IN]);

    event->source_in = words[SOURCE_IN];
    event->record_in = words[RECORD_IN];
    event->record_out = words[RECORD_OUT];
    return VG_OK;
}

/* C; D 024; W001 024; K B, the background of a key; K 000 and K O 000, a key in and out. (F) marks a key that fades. */
static enum vg_status read_transition(char *line, size_t *length, struct vg_edl_event *event, struct vg_error *error)
{
    const char *word = take_last_word(line, length);
    if (is_number(word) && strlen(word) <= 6) {
        event->transition_frames = (int)strtol(word, NULL, 10);
        word = take_last_word(line, length);
    }
    if (is_word(word, "(F)"))
        word = take_last_word(line, length);

    bool is_background = is_word(word, "B") || is_word(word, "KB");
    if (is_word(word, "B") || is_word(word, "O"))
        word = take_last_word(line, length);

    if (is_word(word, "C"))
        event->transition = VG_EDL_CUT;
    else if (is_word(word, "D") || (toupper((unsigned char)*word) == 'W' && is_number(word + 1)))
        event->transition = VG_EDL_DISSOLVE;
    else if (is_word(word, "K") || is_word(word, "KB") || is_word(word, "KO"))
        event->transition = is_background ? VG_EDL_KEY_BACKGROUND : VG_EDL_KEY;
    else
        return vg_fail(error, VG_BAD_EDIT, "line %d has \"%.40s\" in place of a transition: C, D, W001 or K",
                       event->line, word);
    return VG_OK;
}

/* V, A, A2, AA, AA/V, B for both, or NONE for sound on tracks that a later line lists. */
static enum vg_status read_tracks(const char *word, struct vg_edl_event *event, struct vg_error *error)
{
    if (!*word || (word[strspn(word, "AaBbVv/0123456789")] && !is_word(word, "NONE")))
        return vg_fail(error, VG_BAD_EDIT, "line %d has \"%.40s\" in place of its tracks, such as V, A or AA/V",
                       event->line, word);

    event->content = strpbrk(word, "BbVv") ? VG_EDL_PICTURE : VG_EDL_SOUND;
    return VG_OK;
}

/* BL is black, and AX is any source without a reel. */
static void read_reel(const char *reel, struct vg_edl_event *event)
{
    if (event->content == VG_EDL_PICTURE && (is_word(reel, "BL") || is_word(reel, "BLK") || is_word(reel, "BLACK")))
        event->content = VG_EDL_BLACK;
    else if (*reel && !is_word(reel, "AX") && !is_word(reel, "AUX"))
        event->name = reel;
}

static enum clip_role role_of(const struct vg_edl_event *event)
{
    if (event->transition == VG_EDL_DISSOLVE)
        return TO_CLIP;
    return event->transition == VG_EDL_KEY ? KEY_CLIP : FROM_CLIP;
}

static enum vg_status end_group(struct reader *reader, struct vg_error *error)
{
    bool from_is_taken = false;
    int video_lines = 0;
    struct vg_edl_event *events = reader->edl->events.items;

    for (int i = reader->group_start; i < reader->edl->events.count; i++)
        video_lines += events[i].content != VG_EDL_SOUND;

    for (int i = reader->group_start; i < reader->edl->events.count; i++) {
        events[i].shares_number = video_lines > 1;
        events[i].is_retimed = reader->has_speed;
        if (events[i].content != VG_EDL_PICTURE)
            continue;

        /* A fade from black has only one clip, which some systems give as FROM. */
        const char *name = reader->clip_names[role_of(&events[i])];
        if (!name && !from_is_taken)
            name = reader->clip_names[FROM_CLIP];
        from_is_taken = true;

        events[i].name = name ? name : events[i].name;
        if (events[i].name && strlen(events[i].name) > VG_MAX_SHOT_NAME_BYTES)
            return vg_fail(error, VG_BAD_EDIT, "the event on line %d has a name of over %d bytes", events[i].line,
                           VG_MAX_SHOT_NAME_BYTES);
    }

    reader->group_start = reader->edl->events.count;
    reader->has_names = reader->has_speed = false;
    memset(reader->clip_names, 0, sizeof reader->clip_names);
    return VG_OK;
}

/* A dissolve belongs with the line before it, however it is numbered. */
static bool starts_group(const struct reader *reader, const struct vg_edl_event *event)
{
    if (reader->has_names || reader->group_start == reader->edl->events.count)
        return true;
    return event->transition != VG_EDL_DISSOLVE &&
           strcmp(event->number, reader->edl->events.items[reader->edl->events.count - 1].number) != 0;
}

static enum vg_status read_event(struct reader *reader, char *line, struct vg_error *error)
{
    struct vg_edl *edl = reader->edl;
    if (edl->events.count == VG_MAX_EDIT_EVENTS)
        return vg_fail(error, VG_BAD_EDIT, "it has over %d events; export the picture alone", VG_MAX_EDIT_EVENTS);

    struct vg_edl_event event = { .line = reader->line, .number = strsep(&line, BLANKS) };
    line += strspn(line, BLANKS);
    size_t length = strlen(line);
    if (read_timecodes(line, &length, &event, error) || read_transition(line, &length, &event, error) ||
        read_tracks(take_last_word(line, &length), &event, error))
        return error->status;

    line[length] = '\0';
    read_reel(line, &event);
    event.source_drop_frame = reader->drop_frame || strchr(event.source_in, ';');
    edl->drop_frame |= strchr(event.record_in, ';') != NULL;

    if (starts_group(reader, &event) && end_group(reader, error))
        return error->status;
    return vg_list_add(&edl->events, event) ? VG_OK : vg_fail_memory(error);
}

/* The FCM line at the head gives the record's counting. Later ones give that of the sources that follow. */
static void read_frame_code_mode(struct reader *reader, char *mode)
{
    reader->drop_frame = after(mode, "DROP") != NULL;
    if (!reader->edl->events.count)
        reader->edl->drop_frame |= reader->drop_frame;
}

/* Of all the notes that a list may have, only these matter. Speed (M2) does not change an event's record span. */
static void read_note(struct reader *reader, char *line)
{
    static const char *const labels[CLIP_ROLES] = { "FROM CLIP NAME", "TO CLIP NAME", "KEY CLIP NAME" };
    char *note = line + strspn(line, "* \t"), *mode = after(line, "FCM");

    if (mode)
        read_frame_code_mode(reader, mode);
    if (after(line, "M2"))
        reader->has_speed = true;

    for (int role = 0; role < CLIP_ROLES; role++) {
        const char *name = after(note, labels[role]);
        if (name && *name && !reader->clip_names[role]) {
            reader->clip_names[role] = name;
            reader->has_names = true;
        }
    }
}

static enum vg_status check_for_picture(const struct vg_edl *edl, struct vg_error *error)
{
    for (int i = 0; i < edl->events.count; i++)
        if (edl->events.items[i].content == VG_EDL_PICTURE)
            return VG_OK;

    if (edl->events.count)
        return vg_fail(error, VG_BAD_EDIT, "it has only sound or black; export the video track");
    return vg_fail(error, VG_BAD_EDIT, "it has no events; export the timeline as a CMX 3600 EDL");
}

/* A list that was pasted from a mail has them. */
static void replace_no_break_spaces(char *text)
{
    char *kept = text;
    for (const char *at = text; *at; kept++) {
        if (strncmp(at, "\u00a0", 2) == 0) {
            *kept = ' ';
            at += 2;
        } else {
            *kept = *at++;
        }
    }
    *kept = '\0';
}

enum vg_status vg_edl_read(struct vg_edl *edl, const char *text, struct vg_error *error)
{
    *edl = (struct vg_edl){ .text = strdup(text) };
    if (!edl->text)
        return vg_fail_memory(error);

    replace_no_break_spaces(edl->text);
    struct reader reader = { .edl = edl };
    for (char *rest = edl->text; *rest;) {
        char *line = vg_take_line(&rest);
        reader.line++;

        if (!is_meant_as_event(line))
            read_note(&reader, line);
        else if (read_event(&reader, line, error))
            return error->status;
    }
    return end_group(&reader, error) ? error->status : check_for_picture(edl, error);
}

void vg_edl_close(struct vg_edl *edl)
{
    free(edl->text);
    free(edl->events.items);
}
