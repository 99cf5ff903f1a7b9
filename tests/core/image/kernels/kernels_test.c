#include "core/image/kernels/kernels.h"

#include "core/util/arithmetic.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

/* Inputs start in the middle of a buffer, so that a kernel may look either way. */
enum { BYTES = 1 << 17, MIDDLE = BYTES / 4, STRIDE = 333, FLOATS = 1024, ROUNDS = 12 };

struct trial {
    _Alignas(64) uint8_t noise[BYTES], gentle[BYTES];
    float weights[FLOATS], sums[FLOATS];
    int16_t patches[2][VG_PATCH_AREA];
    int count, labels, number;
};

struct results {
    _Alignas(64) uint8_t bytes[BYTES];
    float floats[2][FLOATS];
    int32_t words[FLOATS];
    int16_t shorts[FLOATS];
};

static void draw_trial(struct trial *trial, unsigned seed)
{
    static const int label_counts[] = { 1, 2, 3, 24, VG_MAX_LABELS };
    trial->labels = label_counts[seed % VG_COUNT(label_counts)];
    for (int i = 0; i < BYTES; i++) {
        trial->noise[i] = (uint8_t)(rand_r(&seed) >> 8);
        trial->gentle[i] = trial->noise[i] % 5;
    }
    for (int i = 0; i < FLOATS; i++) {
        trial->weights[i] = (float)(1 + rand_r(&seed) % 5000) / 100;
        trial->sums[i] = trial->weights[i] * (float)(rand_r(&seed) % 25500) / 100;
        trial->patches[i % 2][i / 2 % VG_PATCH_AREA] = (int16_t)(rand_r(&seed) % 4081 - 2040);
    }
    trial->count = 1 + rand_r(&seed) % 300;
    trial->number = rand_r(&seed) % 256;
}

/* Runs the kernel with this index, and returns its name, or NULL past the last. */
static const char *run(int index, const struct vg_kernels *k, struct trial *t, struct results *out)
{
    uint8_t *noise = t->noise + MIDDLE, *gentle = t->gentle + MIDDLE, *labels = t->number % 2 ? noise : gentle;
    struct vg_votes votes = { out->floats[0], out->floats[1] }, cast = { t->sums + 100, t->weights + 100 };
    uint16_t weights[] = { t->number / 2, 100, 156 - t->number / 2 };
    int count = t->count, number = t->number;
    switch (index) {
    case 0:
        k->blend(out->bytes, noise, STRIDE, &(struct vg_blend){ weights, 3, number / 2, 256 + 8 * count }, count);
        return "blend";
    case 1:
        k->transpose(out->bytes, 70, noise, STRIDE, 48);
        return "transpose";
    case 2:
        k->match_costs(out->bytes, noise, noise + 7, STRIDE, t->labels, &(struct vg_cost_rule){ 8, number / 4, 26 });
        return "match_costs";
    case 3:
        k->aggregate(out->bytes, labels, &(struct vg_lines){ 5, t->labels, number / 8, noise, STRIDE });
        return "aggregate";
    case 4:
        k->choose(out->bytes, out->bytes + VG_LANES, labels, t->labels);
        return "choose";
    case 5:
        k->fetch(out->bytes, noise + 999, labels, count);
        memset(out->bytes + count, 0, VG_LANES);
        return "fetch";
    case 6:
        k->price_edges(out->bytes, labels, -STRIDE, noise, count);
        memset(out->bytes + count, 0, VG_LANES);
        return "price_edges";
    case 7:
        k->blur(out->bytes, noise, STRIDE, count);
        k->slant(out->bytes + STRIDE, noise, STRIDE, 30000, number / 2 - 64, count);
        k->traits(out->bytes + 2 * STRIDE, STRIDE, labels, STRIDE, number, 999, count);
        return "blur, slant or traits";
    case 8:
        k->trim(out->bytes, gentle, STRIDE, noise, STRIDE, count);
        k->anchor_costs(out->bytes + STRIDE, labels, gentle + 1, t->labels);
        return "trim or anchor_costs";
    case 9:
        k->blobs(out->words, noise, STRIDE, 5, count);
        k->distances(out->words + STRIDE, noise, noise + 3, count);
        k->sample_patch(out->shorts, noise, STRIDE, number, count % 256);
        out->words[FLOATS - 1] = k->patch_dot(t->patches[0], t->patches[1]);
        return "blobs, distances, sample_patch or patch_dot";
    case 10:
        k->band_pass((struct vg_band){ out->bytes, out->bytes + STRIDE }, noise, gentle, count);
        k->vote(votes, labels, gentle, (struct vg_band){ noise, noise + 1 }, (struct vg_band){ noise + 2, noise + 3 },
                count);
        return "band_pass or vote";
    case 11:
        k->pool_votes(votes, cast, gentle, 16, count);
        k->count_votes(out->shorts, cast, -100, (float)number * 2.1F, count);
        return "pool_votes or count_votes";
    default:
        return NULL;
    }
}

Test(kernels, every_level_that_this_cpu_has_gives_the_same_bits_as_plain_c)
{
    static struct trial trial;
    static struct results expected, got;
    if (!vg_kernels_at(VG_CPU_AVX2))
        cr_skip_test("this CPU has plain C only");
    for (unsigned seed = 0; seed < ROUNDS; seed++) {
        draw_trial(&trial, seed);
        for (int level = VG_CPU_AVX2; level < VG_CPU_LEVELS && vg_kernels_at(level); level++)
            for (int index = 0;; index++) {
                memset(&expected, 0, sizeof expected);
                memset(&got, 0, sizeof got);
                const char *name = run(index, vg_kernels_at(VG_CPU_C), &trial, &expected);
                if (!run(index, vg_kernels_at(level), &trial, &got))
                    break;
                cr_assert(memcmp((uint8_t *)&expected, (uint8_t *)&got, sizeof got) == 0,
                          "%s differs in %s with seed %u", name, vg_kernels_at(level)->name, seed);
            }
    }
}

Test(kernels, the_environment_caps_the_level)
{
    setenv("VERGENCE_CPU", "c", 1);
    cr_expect_str_eq(vg_kernels_best()->name, "c");
    setenv("VERGENCE_CPU", "AVX2", 1);
    cr_expect_str_eq(vg_kernels_best()->name, vg_kernels_at(VG_CPU_AVX2) ? "avx2" : "c");
}

Test(kernels, aggregation_overrules_one_odd_place_unless_jumping_is_cheap)
{
    /* Places 0 and 2 want label 0 by 60, and place 1 wants label 3 by 30. Going there and back is two jumps. */
    enum { LABELS = 4, PLACE = LABELS * VG_LANES };
    uint8_t costs[3 * PLACE], totals[3 * PLACE], jumps[VG_LANES], label[VG_LANES], margin[VG_LANES];
    memset(costs, 60, sizeof costs);
    memset(costs, 0, VG_LANES);
    memset(costs + PLACE, 30, VG_LANES);
    memset(costs + PLACE + 3 * VG_LANES, 0, VG_LANES);
    memset(costs + 2 * PLACE, 0, VG_LANES);
    memset(jumps, 20, sizeof jumps);
    jumps[1] = 10;
    const struct vg_kernels *plain = vg_kernels_at(VG_CPU_C);
    plain->aggregate(totals, costs, &(struct vg_lines){ 3, LABELS, 8, jumps, 0 });
    plain->choose(label, margin, totals + PLACE, LABELS);
    cr_expect(label[0] == 0 && margin[0] == (2 * 20 - 30) / 2);
    cr_expect(label[1] == 3 && margin[1] == (30 - 2 * 10) / 2);
}
