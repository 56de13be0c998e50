/* A CPU list that is accepted prints as one that means the same. */
#include <string.h>

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *list = must(strndup((const char *)data, size));
	struct cpuset set, again;

	if (!cpuset_parse(&set, list)) {
		char *printed = cpuset_format(&set);

		REQUIRE(!cpuset_parse(&again, printed) && !memcmp(&set, &again, sizeof(set)));
		free(printed);
	}
	free(list);
	return 0;
}
