/* The lines that describe the machine, at the top of `show` and of the Markdown. */
#include "arch/arch.h"
#include "report/summary.h"

#define MAX_PROCESSORS 4
#define MAX_BOOT_LINES 2

static const char *processors_words(const struct verdict *verdict, quoter *quote)
{
	const char *listed[MAX_PROCESSORS], *list = "";
	size_t count = 0;

	for_each_grid(grid, verdict) {
		struct identity identity = grid->cpu->identity;
		const char *microcode = grid->cpu->microcode ? grid->cpu->microcode : "unknown";

		if (!identity.known)
			continue;
		/* The two kinds of core in an x86 hybrid have one model number and one brand. */
		identity.hybrid = 0;
		const char *words =
			textf("%s %s", text_join(identity.brand, ", ", identity_text(&identity)),
			      arch_info[identity.arch]->revision_text(&identity, microcode));

		if (text_index(words, listed, count) >= 0)
			continue;
		if (count == MAX_PROCESSORS)
			return text_join(list, "; ", "and others");
		listed[count++] = words;
		list = text_join(list, "; ", quote(words));
	}
	return count ? list : "not identified";
}

static const char *system_words(const struct machine *machine, quoter *quote)
{
	const struct environment *around = &machine->environment;
	const char *text =
		textf("Linux %s on %s", quote(machine->release), arch_names[machine->arch]);

	if (machine->distribution)
		text = text_join(text, ", ", quote(machine->distribution));
	if (around->hypervisor)
		text = text_join(text, ", under ", quote(around->hypervisor));
	else
		text = text_join(text, ", ",
				 around->guest ? "in a virtual machine" : "no hypervisor seen");
	if (around->container)
		text = textf("%s, in a %s container", text, quote(around->container));
	return text;
}

static const char *settings_words(const struct machine *machine, quoter *quote)
{
	const char *paranoid = property_get(&machine->settings, "perf_event_paranoid");
	int64_t watchdog = machine_setting(machine, "nmi_watchdog", -1);

	return textf("perf_event_paranoid %s, NMI watchdog %s",
		     paranoid ? quote(paranoid) : "not found",
		     watchdog < 0 ? "not found"
		     : watchdog	  ? "on"
				  : "off");
}

static const char *boot_words(const struct machine *machine, quoter *quote)
{
	const char *list = "";
	size_t count = 0;

	for (size_t i = 0; i < machine->boot_lines.count && count < MAX_BOOT_LINES; i++) {
		if (boot_line_is_about_the_driver(machine->boot_lines.items[i])) {
			list = text_join(list, "; ", quote(machine->boot_lines.items[i]));
			count++;
		}
	}
	return count ? list : "no line about the PMU could be read";
}

void summary_header(const struct verdict *verdict, quoter *quote,
		    struct header_line lines[HEADER_LINES])
{
	const struct machine *machine = &verdict->evidence->machine;

	lines[0] = (struct header_line){ "Processor", processors_words(verdict, quote) };
	lines[1] = (struct header_line){ "System", system_words(machine, quote) };
	lines[2] = (struct header_line){ "Settings", settings_words(machine, quote) };
	lines[3] = (struct header_line){ "Boot log", boot_words(machine, quote) };
}
