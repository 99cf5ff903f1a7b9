#include "core/media/subtitles/markup.h"
#include "core/media/subtitles/subtitle_file.h"
#include "core/util/arithmetic.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>
#include <unistr.h>

#define TIMES "00:00:01,000 --> 00:00:02,000\n"

static const char CLEAN[] = "1\n00:00:00,100 --> 00:00:00,800\nDéjà vu, à côté de l’hôtel.\n42\n\n"
                            "2\n00:01:03,200 --> 01:00:03,900\n1984\n";
static const char CUES[] = "100-800 Déjà vu, à côté de l’hôtel.\n42|63200-3603900 1984|";

/* The cues as "START-END TEXT|", or the error. */
static const char *cues_in(const char *path, const char *encoding)
{
    struct vg_location location = vg_location_named(path, "file", NULL);
    struct vg_error error;
    json_t *parsed, *cue;
    if (vg_subtitle_file_read(&location, encoding, &parsed, &error))
        return text_of("%s: %s", vg_status_code(error.status), error.detail);

    const char *cues = "";
    size_t index;
    json_array_foreach(json_object_get(parsed, "cues"), index, cue)
        cues = text_of("%s%lld-%lld %s|", cues, json_integer_value(json_object_get(cue, "start_ms")),
                       json_integer_value(json_object_get(cue, "end_ms")),
                       json_string_value(json_object_get(cue, "text")));

    json_decref(parsed);
    return cues;
}

static const char *cues_of(const char *text)
{
    return cues_in(write_text(scratch("cues.txt"), text), NULL);
}

static const char *encoded(const char *text, const char *encoding)
{
    const char *source = write_text(scratch("utf-8"), text), *path = scratch("%s", encoding);
    cr_assert_eq(run("iconv", "-f", "UTF-8", "-t", encoding, "-o", path, source).status, 0);
    return path;
}

static void expect_refusal(const char *result, const char *words)
{
    cr_expect(strstr(result, words) != NULL, "\"%s\" lacks \"%s\"", result, words);
}

Test(subtitle_file, files_as_people_save_them_give_the_same_cues)
{
    static const char *const files[] = {
        CLEAN,

        /* From Windows, and two such files joined. */
        "\uFEFF1\r\n00:00:00,100 --> 00:00:00,800\r\nDéjà vu, à côté de l’hôtel.\r\n42\r\n\r\n"
        "\uFEFF1\r\n00:01:03,200 --> 01:00:03,900\r\n1984\r\n\r\n\x1A",

        /* From a classic Mac, and converted twice. */
        "1\r00:00:00,100 --> 00:00:00,800\rDéjà vu, à côté de l’hôtel.\r42\r\r"
        "2\r\r\n00:01:03,200 --> 01:00:03,900\r\r\n1984",

        /* Typed: a title, no numbers, stray spaces and blank lines, out of order, a repeat and an empty cue. */
        "\nReel 1\n\n 0:01:03.200-->1:00:03.900 \n1984\n \n00:00:00,100 --> 00:00:00,800\n\n"
        "Déjà vu, à côté de l’hôtel.  \n42\n\n\n00:01:03,200 --> 01:00:03,900\n1984\n\n#4\n" TIMES "<i> </i>\n",

        /* With no blank lines. */
        "1\n00:00:00,100 --> 00:00:00,800 X1:1 X2:9 Y1:1 Y2:9\nDéjà vu, à côté de l’hôtel.\n42\n"
        "2\n00:01:03,200 --> 01:00:03,900\n1984\n",

        "WEBVTT - French\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nREGION\nid:low\n\n"
        "intro\n00:00.100 --> 00:00.800 line:85%\n<v Anne>Déjà vu, à côté de l&#8217;hôtel.\n42\n\n"
        "NOTE check\nthis\n\n01:03.200 --> 01:00:03.900\n1984\n",

        "WEBVTT\n00:00.100 --> 00:00.800\nDéjà vu, à côté de l’hôtel.\n42\n\n01:03,200 --> 01:00:03,900\n1984\n",
    };

    for (size_t i = 0; i < VG_COUNT(files); i++)
        cr_expect_str_eq(cues_of(files[i]), CUES, "file %zu gives %s", i, cues_of(files[i]));
}

Test(subtitle_file, unicode_and_code_pages_are_recognised)
{
    cr_expect_str_eq(cues_in(encoded(CLEAN, "WINDOWS-1252"), NULL), CUES);
    cr_expect_str_eq(cues_in(encoded(text_of("\uFEFF%s", CLEAN), "UTF-16LE"), NULL), CUES);
    cr_expect_str_eq(cues_in(encoded(text_of("\uFEFF%s", CLEAN), "UTF-16BE"), NULL), CUES);
    cr_expect_str_eq(cues_in(encoded(TIMES "Привет, как дела?", "WINDOWS-1251"), NULL), "1000-2000 Привет, как дела?|");
}

Test(subtitle_file, an_encoding_that_is_unclear_must_be_named)
{
    const char *unmarked = encoded(CLEAN, "UTF-16LE");
    expect_refusal(cues_in(unmarked, NULL), "encoding is unclear");
    cr_expect_str_eq(cues_in(unmarked, "utf-16le"), CUES);
    expect_refusal(cues_in(unmarked, "klingon"), "cannot be read as \"klingon\"");

    cr_expect_str_eq(cues_in(encoded(TIMES "Příliš žluťoučký", "CP1250"), "cp1250"), "1000-2000 Příliš žluťoučký|");
    cr_expect_str_eq(cues_in(encoded(CLEAN, "UTF-8"), "cp1250"), CUES);
}

Test(subtitle_file, a_mistyped_time_is_refused_with_its_line)
{
    static const char *const lines[] = {
        "00:00:03,5 --> 00:00:04,000",    "00:00:03,000 -> 00:00:04,000",  "00:00:03,000 → 00:00:04,000",
        "00:00:03:12 --> 00:00:04:00",    "O0:00:03,000 --> 00:00:04,000", "00:00:03,000 -->",
        "-00:00:03,000 --> 00:00:04,000", "00:00:05,000 --> 00:00:04,000", "00:00:03 --> 00:00:04",
    };

    for (size_t i = 0; i < VG_COUNT(lines); i++)
        expect_refusal(cues_of(text_of("1\n" TIMES "One\n\n2\n%s\nTwo\n", lines[i])), "line 6");

    cr_expect_str_eq(cues_of(TIMES "10:30:00 - Paris --> Rome\n"), "1000-2000 10:30:00 - Paris --> Rome|");
}

Test(subtitle_file, other_files_and_those_past_a_limit_are_refused)
{
    expect_refusal(cues_of(""), "bad-subtitles: file: it has no cues");
    expect_refusal(cues_of("ffconcat version 1.0\nfile cues.srt\n"), "no cues");

    cr_expect(strncmp(cues_of(text_of(TIMES "%0*d", VG_MAX_CUE_BYTES, 0)), "1000-2000 000", 13) == 0);
    expect_refusal(cues_of(text_of(TIMES "%0*d", VG_MAX_CUE_BYTES + 1, 0)), "limit of 4096 bytes");
    expect_refusal(cues_of(text_of("%*s", VG_MAX_SUBTITLE_BYTES + 1, "")), "limit of 8 MB");

    FILE *file = fopen(scratch("many"), "we");
    cr_assert(file != NULL);
    for (int i = 0; i <= VG_MAX_CUES; i++)
        fputs(TIMES, file);
    fclose(file);
    expect_refusal(cues_in(scratch("many"), NULL), "limit of 50000 cues");
}

Test(subtitle_file, markup_becomes_styles_and_all_else_stays_text)
{
    static const struct {
        const char *source;
        bool is_webvtt;
        const char *text, *styles;
    } cases[] = {
        { "a<I>b<b>c</b></I><u>d", false, "abcd", "0134" },
        { "{\\an8}<font color=\"#f00\">a</font> <br/> {\\i1}b", false, "a\nb", "001" },
        { "<c.red>a</c><00:00:01.500><i.loud>&lt;&#x41;", true, "a<A", "011" },
        { "<ruby>a<rt>b</rt></ruby>", true, "a(b)", "0000" },
        { .source = "I <3 C:\\New {sighs} <laughs> a <b and c> d &amp;" },
        { .source = "<script>&#0; &#xD800; & <i", .is_webvtt = true },
    };

    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        struct vg_styled_text styled;
        vg_markup_strip(cases[i].source, cases[i].is_webvtt, &styled);

        cr_expect_str_eq(styled.text, cases[i].text ? cases[i].text : cases[i].source);
        if (cases[i].styles)
            cr_expect_str_eq(styled.styles, cases[i].styles);
        cr_expect_eq(styled.position.kind == VG_POSITION_GIVEN, i == 1);
    }
}

Test(subtitle_file, any_markup_leaves_valid_text_that_is_no_longer)
{
    static const char *const pieces[] = { "<", ">", "/", "i", "br", "rt", "{",  "}", "\\", "&",     "#",
                                          "x", ";", "9", "1", "é",  " ",  "\n", ".", ":",  "&nbsp;" };
    uint64_t seed = 1;

    for (int trial = 0; trial < 20000; trial++) {
        char source[128] = "", *end = source;
        for (int i = 0; i < 16; i++)
            end = stpcpy(end, pieces[random_below(&seed, VG_COUNT(pieces))]);

        struct vg_styled_text styled;
        vg_markup_strip(source, true, &styled);
        size_t length = strlen(styled.text);
        if (length > strlen(source) || length != strlen(styled.styles) || u8_check((uint8_t *)styled.text, length))
            cr_assert_fail("%s", source);
    }
}
