#include "core/judge/finding_type.h"

#include <stdlib.h>
#include <string.h>

int vg_finding_type_index(const char *name)
{
    for (int type = 0; type < vg_finding_type_count; type++)
        if (strcmp(vg_finding_types[type]->name, name) == 0)
            return type;

    abort(); /* a descriptor has misspelt a name */
}
