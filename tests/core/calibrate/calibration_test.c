/* Calibration: its metrics, the fit of k, the plot, and the table of ratings. */
#include "core/calibrate/plot.h"
#include "core/util/arithmetic.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

static struct vg_ratings ratings;
static struct vg_calibration calibration;
static struct vg_error error;

static void teardown(void)
{
    vg_ratings_free(&ratings);
}

TestSuite(calibration, .fini = teardown);

static enum vg_status parse(const char *text)
{
    teardown();
    return vg_ratings_parse(&ratings, text, &error);
}

/* Five clips a scene, rated at k = 0.6, whose NCVR and DIV shares vary independently. */
static void make_ratings(int scenes, double ncvr_scale, double div_scale, double noise)
{
    teardown();
    for (int scene = 0; scene < scenes; scene++) {
        cr_assert(vg_list_add(&ratings.scenes, strdup("<b>&\xff")));
        for (int clip = 0; clip < 5; clip++) {
            double ncvr = ncvr_scale * ((scene * 3 + clip * 7) % 10) / 20;
            double div = div_scale * ((scene * 5 + clip * clip) % 7) / 20;
            double mos = 1 + 4 * (1 - ncvr - div + 0.6 * ncvr) + ((scene * 11 + clip * 5) % 9 - 4) * noise;
            struct vg_rating rating = { .scene = scene, .mos = mos, .zones = { 1 - ncvr - div, ncvr, div } };
            cr_assert(vg_list_add(&ratings.list, rating));
            ratings.list.items[ratings.list.count - 1].clip = strdup("a");
        }
    }
}

static enum vg_status calibrate(void)
{
    return vg_calibrate(&ratings, vg_training_scenes(ratings.scenes.count), 0.7235, &calibration, &error);
}

Test(calibration, the_statistics_agree_with_numpy)
{
    static const double scores[] = { 91, 74, 74, 60, 88, 45, 99, 70 };
    static const double opinions[] = { 4.5, 3.1, 3.6, 2.2, 3.6, 2.4, 4.8, 2.9 };

    struct vg_prediction_metrics metrics = vg_prediction_metrics_of(scores, opinions, 8, 2.6);
    cr_expect_float_eq(metrics.pcc, 0.916493628, 1e-9);
    cr_expect_float_eq(metrics.srocc, 0.957831325, 1e-9);
    cr_expect_float_eq(metrics.nrmse, 0.133569960, 1e-9);
    cr_expect_float_eq(metrics.nmae, 0.128630543, 1e-9);
}

Test(calibration, all_fifteen_splits_agree_with_a_grid_search_in_numpy)
{
    make_ratings(6, 1, 1, 0.0513);
    cr_assert_not(calibrate());
    cr_expect(calibration.splits == 15 && calibration.training_scenes == 4 && !calibration.sampled);

    const struct {
        const struct vg_moments *moments;
        double mean, deviation;
    } truths[] = { { &calibration.k, 0.571084, 0.022501 },
                   { &calibration.pcc, 0.951763, 0.022210 },
                   { &calibration.srocc, 0.896061, 0.046326 },
                   { &calibration.nrmse, 0.070000, 0.004226 },
                   { &calibration.nmae, 0.062026, 0.004193 } };
    for (size_t i = 0; i < VG_COUNT(truths); i++) {
        cr_expect_float_eq(truths[i].moments->mean, truths[i].mean, 2e-6, "figure %zu", i);
        cr_expect_float_eq(vg_moments_deviation(truths[i].moments), truths[i].deviation, 2e-6, "figure %zu", i);
    }
}

Test(calibration, exact_ratings_give_back_their_k_and_it_stays_between_0_and_1)
{
    static const double cases[][2] = { { 0.25, 0.25 }, { 0.9, 0.9 }, { -0.3, 0 }, { 1.4, 1 } };
    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        make_ratings(3 + (int)i, 1, 1, 0);
        for (int j = 0; j < ratings.list.count; j++)
            ratings.list.items[j].mos =
                ratings.list.items[j].zones.cvr + cases[i][0] * ratings.list.items[j].zones.ncvr;
        cr_assert_not(calibrate());
        cr_expect_float_eq(calibration.k.mean, cases[i][1], 1e-9);
    }
}

Test(calibration, no_k_is_given_where_every_k_correlates_equally)
{
    static const struct {
        double ncvr_scale, div_scale;
        enum vg_k_problem problem;
    } cases[] = { { 1, 0, VG_K_NO_DIVERGENCE }, { 1, 0.003, VG_K_NO_DIVERGENCE }, { 0, 1, VG_K_NO_DISCOMFORT } };
    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        make_ratings(6, cases[i].ncvr_scale, cases[i].div_scale, 0);
        cr_assert_not(calibrate());
        cr_expect(calibration.problem == cases[i].problem && !calibration.k.count && calibration.pcc.mean > 0.999);
    }

    make_ratings(6, 1, 0, 0);
    for (int i = 0; i < ratings.list.count; i++) {
        ratings.list.items[i].zones.cvr -= 0.2;
        ratings.list.items[i].zones.div = 0.2;
    }

    cr_expect(!calibrate() && calibration.problem == VG_K_ZONES_COLLINEAR);
    make_ratings(6, 0, 0, 0.1);
    cr_expect(calibrate() == VG_BAD_RATINGS && strstr(error.detail, "every clip scores 100.0"));
}

Test(calibration, too_many_splits_are_sampled)
{
    /* 14 of 21 can be chosen in 116280 ways. */
    make_ratings(21, 1, 1, 0);
    ratings.list.count = 30;
    enum vg_status status = calibrate();
    ratings.list.count = 105;
    cr_expect(!status && calibration.sampled && calibration.splits == VG_MAX_SPLITS);
    cr_expect_float_eq(calibration.k.mean, 0.6, 1e-6);
}

Test(calibration, the_plot_marks_every_clip_and_keeps_names_as_text)
{
    make_ratings(6, 1, 1, 0.05);
    cr_assert_not(calibrate());

    char *svg;
    size_t size;
    FILE *out = open_memstream(&svg, &size);
    vg_calibration_plot(&ratings, &calibration, out);
    fclose(out);

    int marks = 0;
    for (const char *at = svg; (at = strstr(at, ": score ")); at++)
        marks++;
    cr_expect(marks == 30 && strstr(svg, "&#60;b&#62;&#38;&#65533;") && !strstr(svg, "nan"));
    free(svg);
}

Test(calibration, a_table_is_read_as_spreadsheets_save_it)
{
    static const char *const tables[] = {
        "clip,scene,mos\na b.mov,sofa,4.5\nb.mov,bike,2\nc.mov,car,3\nd.mov,sofa,1",
        "sep=;\r\nViewing test, March;;\r\n;;\r\nScene;MOS (1-5);File name;\r\nsofa;4,5;a b.mov;\r\nbike;2;b.mov\r\n"
        "\r\ncar;3,0;c.mov\r\nSOFA. ;1;d.mov\r\n;;\r\n",
        "\tCLIP\tnotes\tscene\tMean opinion score\r\ta b.mov\t\"two\nlines\"\tsofa\t4.5\r\tb.mov\t\tbike\t2\r"
        "\tc.mov\t\tcar\t3\r\td.mov\t\tsofa\xc2\xa0\t1\r",
        "\"clip\", \"scene\", \"score\", \"mos\"\n\"a b.mov\", \"sofa\", 80, \"4,5\"\nb.mov,bike,1,2\n"
        "clip,scene,mos\nc.mov,car,3\nd.mov,sofa,1\n",
    };
    for (size_t i = 0; i < VG_COUNT(tables); i++) {
        cr_assert_not(parse(tables[i]), "table %zu: %s", i, error.detail);
        const struct vg_rating *rows = ratings.list.items;
        cr_expect(ratings.list.count == 4 && ratings.scenes.count == 3 && strcmp(rows[0].clip, "a b.mov") == 0 &&
                      rows[0].mos == 4.5 && rows[2].mos == 3 && rows[3].scene == 0,
                  "table %zu", i);
    }
}

Test(calibration, a_scene_is_the_same_in_any_case_and_any_encoding_of_its_accents)
{
    cr_assert_not(parse("clip,scene,mos\na,caf\u00e9,1\nb,CAFE\u0301,2\nc,\xe4,3\nd,\xf6,4\n"));
    cr_expect_eq(ratings.scenes.count, 3);
}

Test(calibration, eyes_may_be_in_two_columns_and_a_clip_rated_twice_is_one_clip)
{
    cr_assert_not(parse("left,right,scene,mos\nL1,R1,a,1\nL1,R2,b,2\nL3,R3,c,3\nL1,R2,b,4\n"));
    cr_expect_str_eq(ratings.list.items[1].right, "R2");
    cr_expect(ratings.list.items[1].first_use == 1 && ratings.list.items[3].first_use == 1);
}

Test(calibration, a_bad_table_is_refused_with_the_row_and_the_cause)
{
    static const char *const cases[][2] = {
        { "", "no row is a header" },
        { "a.mov,sofa,3\n", "no row is a header" },
        { "clip,scene,mos,MOS\n", "row 1: two columns" },
        { "clip,scene,mos\r\n\r\na,sofa,n/a\r\n", "row 3: the rating \"n/a\"" },
        { "clip,scene,mos\na,sofa,nan\n", "row 2: the rating" },
        { "clip,scene,mos\na,sofa,3,5\n", "row 2: \"5\" is under no heading" },
        { "clip,scene,mos\na,sofa,3\nb,,4\n", "row 3: it names no scene" },
        { "clip,scene,mos\na,sofa,3\na,bike,4\n", "row 3: row 2 puts a in another scene" },
        { "clip,scene,mos\na,sofa,3\nb,bike,4\n", "too few scenes: it has 2" },
        { "clip,scene,mos\na,sofa,3\nb,bike,3\nc,car,3\n", "every rating is 3" },
    };
    for (size_t i = 0; i < VG_COUNT(cases); i++)
        cr_expect(parse(cases[i][0]) == VG_BAD_RATINGS && strstr(error.detail, cases[i][1]), "%zu: %s", i,
                  error.detail);
}

Test(calibration, a_damaged_table_is_refused_or_gives_valid_ratings)
{
    static const char alphabet[] = "\",;\t\r\n a1.-\xc2";
    unsigned short seed[3] = { 4 };
    int accepted = 0;
    for (int trial = 0; trial < 2000; trial++) {
        char table[] = "clip,scene,mos\na.mov,sofa,4.5\n\"b,c.mov\",bike,2\nc.mov,car,3\nd.mov,feet,1\n";
        for (int i = 0; i < 3; i++)
            table[nrand48(seed) % (sizeof table - 1)] = alphabet[nrand48(seed) % (sizeof alphabet - 1)];
        if (parse(table))
            continue;
        accepted++;
        for (int i = 0; i < ratings.list.count; i++)
            cr_assert(*ratings.list.items[i].clip && isfinite(ratings.list.items[i].mos));
    }

    cr_expect_gt(accepted, 20);
}
