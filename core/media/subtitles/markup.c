#include "core/media/subtitles/markup.h"

#include "core/media/subtitles/style.h"
#include "core/util/arithmetic.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistr.h>

/* Longer than any real tag. It bounds the search for a tag's end. */
enum { MAX_TAG_BYTES = 256 };

/* No replacement is longer than what it replaces. */
static const struct tag {
    const char *name;
    int style;
    bool has_attributes;
    const char *opens, *closes; /* the text that stands for it */
} tags[] = {
    { "i", .style = VG_STYLE_ITALIC },
    { "em", .style = VG_STYLE_ITALIC },
    { "b", .style = VG_STYLE_BOLD },
    { "strong", .style = VG_STYLE_BOLD },
    { "u", .style = VG_STYLE_UNDERLINE },
    { .name = "s" },
    { .name = "c" },
    { .name = "ruby" },
    { "rt", .opens = "(", .closes = ")" },
    { "br", .has_attributes = true, .opens = "\n" },
    { "font", .has_attributes = true },
    { "span", .has_attributes = true },
    { "lang", .has_attributes = true },
    { "v", .has_attributes = true },
};

static const struct {
    const char *name, *text;
} references[] = {
    { "&amp;", "&" },  { "&lt;", "<" },        { "&gt;", ">" },       { "&quot;", "\"" },
    { "&apos;", "'" }, { "&nbsp;", "\u00A0" }, { "&lrm;", "\u200E" }, { "&rlm;", "\u200F" },
};

struct writer {
    struct vg_styled_text *styled;
    size_t length;
    int style;
};

static void trim_end(struct writer *writer)
{
    while (writer->length && isspace((unsigned char)writer->styled->text[writer->length - 1]))
        writer->length--;
}

/* Leaves out the spaces around a line, and empty lines, which markup may have hidden until now. */
static void put_byte(struct writer *writer, char byte)
{
    if (byte == '\n')
        trim_end(writer);

    bool starts_line = !writer->length || writer->styled->text[writer->length - 1] == '\n';
    if (starts_line && isspace((unsigned char)byte))
        return;

    writer->styled->text[writer->length] = byte;
    writer->styled->styles[writer->length++] = (char)writer->style;
}

static void put_text(struct writer *writer, const char *text)
{
    for (; text && *text; text++)
        put_byte(writer, *text);
}

/* The length of the markup at `source`, up to the character that closes it; 0 if it is not closed on its line. */
static size_t length_up_to(const char *source, char closing)
{
    for (size_t i = 1; i < MAX_TAG_BYTES && source[i] && source[i] != '\n' && source[i] != *source; i++)
        if (source[i] == closing)
            return i + 1;
    return 0;
}

/* A name may be followed by WebVTT's classes, as in <i.loud>. */
static const struct tag *find_tag(const char *name)
{
    size_t length = strcspn(name, " \t./>");
    const char *rest = name + length;
    bool has_attributes = *rest != '.' && rest[strspn(rest, " \t/")] != '>';

    for (const struct tag *tag = tags; tag < tags + VG_COUNT(tags); tag++)
        if (strlen(tag->name) == length && strncasecmp(tag->name, name, length) == 0)
            return has_attributes && !tag->has_attributes ? NULL : tag;
    return NULL;
}

/* Each of these returns the length of the markup that it has read, or 0 if there is none. */

static size_t read_tag(struct writer *writer, const char *source)
{
    size_t length = length_up_to(source, '>');
    if (!length)
        return 0;

    bool is_timestamp = strspn(source + 1, "0123456789:.") == length - 2 && length >= strlen("<00:00.000>");
    if (is_timestamp)
        return length;

    bool closes = source[1] == '/';
    const struct tag *tag = find_tag(source + 1 + closes);
    if (!tag)
        return 0;

    put_text(writer, closes ? tag->closes : tag->opens);
    writer->style = closes ? writer->style & ~tag->style : writer->style | tag->style;
    return length;
}

static size_t read_override(struct writer *writer, const char *source)
{
    size_t length = source[1] == '\\' ? length_up_to(source, '}') : 0;
    char override[MAX_TAG_BYTES + 1] = "";
    memcpy(override, source, length);

    if (strstr(override, "\\i1"))
        writer->style |= VG_STYLE_ITALIC;
    if (strstr(override, "\\i0"))
        writer->style &= ~VG_STYLE_ITALIC;

    vg_position_read_override(&writer->styled->position, override);
    return length;
}

static size_t read_numeric_reference(struct writer *writer, const char *source)
{
    bool is_hexadecimal = tolower((unsigned char)source[2]) == 'x';
    char *end;
    long code = strtol(source + 2 + is_hexadecimal, &end, is_hexadecimal ? 16 : 10);

    uint8_t character[5] = { 0 };
    if (*end != ';' || code < ' ' || code > 0x10FFFF || u8_uctomb(character, (ucs4_t)code, 4) < 0)
        return 0;

    put_text(writer, (const char *)character);
    return end + 1 - source;
}

static size_t read_reference(struct writer *writer, const char *source)
{
    for (size_t i = 0; i < VG_COUNT(references); i++) {
        size_t length = strlen(references[i].name);
        if (strncmp(source, references[i].name, length) == 0) {
            put_text(writer, references[i].text);
            return length;
        }
    }
    return source[1] == '#' ? read_numeric_reference(writer, source) : 0;
}

void vg_markup_strip(const char *source, bool is_webvtt, struct vg_styled_text *styled)
{
    struct writer writer = { .styled = styled, .style = VG_STYLE_PLAIN };
    styled->position = (struct vg_cue_position){ .kind = VG_POSITION_USUAL };

    while (*source) {
        size_t markup = 0;
        if (*source == '<')
            markup = read_tag(&writer, source);
        else if (*source == '{')
            markup = read_override(&writer, source);
        else if (*source == '&' && is_webvtt)
            markup = read_reference(&writer, source);

        if (markup)
            source += markup;
        else
            put_byte(&writer, *source++);
    }

    trim_end(&writer);
    styled->text[writer.length] = styled->styles[writer.length] = '\0';
}
