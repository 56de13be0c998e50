/* Our parser, held against Jansson's on a document that is damaged at random. */
#include <string.h>

#include "base/json.h"
#include "unit.h"

static const char document[] =
	"{\"a\": [0, 10,-1,1.5e3,999999999999999999,9223372036854775807,true,null,[],{}],\n"
	" \"b\":{\"a\":\"\",\"b\":\"x\\n\\u00e9\xc3\xa9\",\"unread\":\"plain\"},\r\n"
	"\t\"unread\": [{\"one\":1},[\"x\",0.5,false,20]], \"c\":7}\n";

START_TEST(both_accept_and_refuse_the_same)
{
	static const char damage[] = "{}[],:\"\\ \n\f019-.eab\x7f\xc3";

	random_seed(_i);
	for (int round = 0; round < 2000; round++) {
		char bytes[sizeof(document)];
		size_t size =
			round % 16 == 1 ? (size_t)random_below(sizeof(bytes)) : strlen(document);
		json_error_t our_error, their_error;

		memcpy(bytes, document, sizeof(bytes));
		for (int changes = round % 3; changes--;)
			bytes[random_below(sizeof(bytes))] = damage[random_below(sizeof(damage))];

		json_t *theirs = json_loadb(bytes, size, JSON_REJECT_DUPLICATES, &their_error);
		json_t *ours = json_parse(bytes, size, NULL, &our_error);
		json_t *partial = json_parse(bytes, size, "unread", NULL);

		if (theirs) {
			ck_assert(json_equal(ours, theirs));
			json_object_del(theirs, "unread");
			json_object_del(partial, "unread");
			ck_assert(json_equal(partial, theirs));
		} else {
			ck_assert(!ours && !partial);
			ck_assert_str_eq(our_error.text, their_error.text);
		}
		json_decref(theirs);
		json_decref(ours);
		json_decref(partial);
	}
}
END_TEST

START_TEST(an_unread_member_is_not_built)
{
	json_t *parsed = json_parse(document, strlen(document), "unread", NULL);

	ck_assert(json_is_null(json_object_get(parsed, "unread")));
	json_decref(parsed);
}
END_TEST

const char *add_tests(TCase *tests)
{
	ADD_SEEDS(tests, both_accept_and_refuse_the_same, 20);
	tcase_add_test(tests, an_unread_member_is_not_built);
	return NULL;
}
