/* What every descriptor in the table of finding types must satisfy. */
#include "core/judge/finding_type.h"

#include <criterion/criterion.h>
#include <string.h>

Test(finding_types, every_descriptor_is_complete)
{
    for (int i = 0; i < vg_finding_type_count; i++) {
        const struct vg_finding_type *type = vg_finding_types[i];
        cr_assert(type->name && type->title && type->group);

        const char *name = type->name;
        cr_expect(strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == strlen(name), "%s: a bad name", name);
        cr_expect(vg_finding_type_index(name) == i, "%s: the name is taken", name);
        cr_expect(type->warn <= type->fail, "%s: it fails before it warns", name);
        cr_expect(!type->unit.name == !type->unit.symbol, "%s: a unit needs a name and a symbol", name);
        cr_expect(type->quantity == VG_DISPARITY || !type->display_limit, "%s: a display's limits are disparities",
                  name);
        cr_expect(!type->read_frame != !type->read_shot, "%s: give one way to read it", name);
        cr_expect(!type->description != !type->describe, "%s: give one description", name);
        cr_expect(!type->fix != !type->suggest_fix, "%s: give one fix", name);
        cr_expect(!type->explained_by == !type->discount, "%s: explained_by and discount go together", name);
    }
}

Test(finding_types, causes_and_symptoms_exist_and_form_no_circle)
{
    static bool causes[VG_MAX_FINDING_TYPES][VG_MAX_FINDING_TYPES];
    int count = vg_finding_type_count;

    for (int i = 0; i < count; i++) {
        for (const char *const *name = vg_finding_types[i]->silences; name && *name; name++)
            causes[i][vg_finding_type_index(*name)] = true;
        if (vg_finding_types[i]->explained_by)
            causes[vg_finding_type_index(vg_finding_types[i]->explained_by)][i] = true;
    }

    /* The transitive closure, by Warshall's algorithm. */
    for (int via = 0; via < count; via++)
        for (int from = 0; from < count; from++)
            for (int to = 0; to < count; to++)
                causes[from][to] |= causes[from][via] && causes[via][to];

    for (int i = 0; i < count; i++)
        cr_expect(!causes[i][i], "%s is its own cause", vg_finding_types[i]->name);
}
