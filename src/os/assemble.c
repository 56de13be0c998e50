/* From the text of the user's probe to machine code in memory, by the system's assembler. */
#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "os/internal.h"

#define MAX_OBJECT (1 << 20)
#define ASSEMBLER_MEMORY (1 << 30)

enum {
	SOURCE,
	MESSAGES,
	OBJECT,
	FILES
};

static _Noreturn void become_assembler(const int files[FILES])
{
	const char *object = textf("/proc/self/fd/%d", dup(files[OBJECT]));
	struct rlimit memory = { 0 };

	/* Macros can ask for any amount of either. */
	getrlimit(RLIMIT_AS, &memory);
	setrlimit(RLIMIT_AS, &(struct rlimit){ ASSEMBLER_MEMORY, memory.rlim_max });
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ MAX_OBJECT, MAX_OBJECT });
	signal(SIGXFSZ, SIG_IGN);
	dup2(files[SOURCE], STDIN_FILENO);
	dup2(files[MESSAGES], STDOUT_FILENO);
	dup2(files[MESSAGES], STDERR_FILENO);
	execlp("as", "as", native_assembler_option, "--fatal-warnings", "-o", object, NULL);
	setrlimit(RLIMIT_AS, &memory);
	dprintf(STDERR_FILENO, "cannot run `as`, which is in the package binutils: %s\n",
		strerror(errno));
	_exit(1);
}

static char *contents(int fd, size_t *size)
{
	char *bytes = arena_array(MAX_OBJECT + 1, 1);
	ssize_t got = pread(fd, bytes, MAX_OBJECT, 0);

	*size = got > 0 ? (size_t)got : 0;
	return bytes;
}

/* The first message, without the assembler's name for its input. */
static bool explain(const char *said, struct error *error)
{
	static const char input[] = "{standard input}:";
	const char *heading = strstr(said, "Assembler messages:\n");

	said = heading ? strchr(heading, '\n') : said;
	said += strspn(said, "\n");

	const char *message = text_clean(text_trim(said, strcspn(said, "\n")));
	const char *place = text_starts(message, input) ? message + strlen(input) : NULL;

	return error_set(error, "does not assemble: %s%.300s",
			 place && *place != ' ' ? "line " : "",
			 place ? place + (*place == ' ') : message);
}

/* Has the assembler already put into the code all that these relocations would? */
static bool are_applied(const char *object, size_t size, const Elf64_Shdr *sections,
			const Elf64_Shdr *table)
{
	const Elf64_Sym *symbols = (const void *)(object + sections[table->sh_link].sh_offset);

	if (table->sh_offset + table->sh_size > size)
		return false;
	for_each_in(entry, (const Elf64_Rela *)(const void *)(object + table->sh_offset),
		    table->sh_size / sizeof(Elf64_Rela))
		if (ELF64_R_TYPE(entry->r_info) >= 64 ||
		    !(native_applied_relocations >> ELF64_R_TYPE(entry->r_info) & 1) ||
		    symbols[ELF64_R_SYM(entry->r_info)].st_shndx != table->sh_info)
			return false;
	return true;
}

/* The object is our own assembler's, but a full disk or a limit may have cut it short. */
static const Elf64_Shdr *find_code(const char *object, size_t size, struct error *error)
{
	const Elf64_Ehdr *header = (const void *)object;
	const Elf64_Shdr *code = NULL;

	if (header->e_shoff > size || header->e_shnum * sizeof(*code) > size - header->e_shoff)
		return NULL;

	const Elf64_Shdr *sections = (const void *)(object + header->e_shoff);

	for_each_in(section, sections, header->e_shnum) {
		if (section->sh_flags & SHF_EXECINSTR && !code)
			code = section;
		else if (section->sh_size && section->sh_type != SHT_NOTE &&
			 (section->sh_type == SHT_RELA
				  ? !are_applied(object, size, sections, section)
				  : section->sh_flags & SHF_ALLOC))
			error_set(error, "uses a symbol or a section outside the loop; it can use "
					 "only its own labels, registers and the scratch memory");
	}
	return code && code->sh_offset <= size && code->sh_size <= size - code->sh_offset ? code
											  : NULL;
}

static bool map_code(const char *bytes, size_t size, struct probe *probe, struct error *error)
{
	char *code = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	probe->code = memcpy(must(code == MAP_FAILED ? NULL : code), bytes, size);
	probe->end = code + size;
	__builtin___clear_cache(code, code + size);
	return !mprotect(code, size, PROT_READ | PROT_EXEC) ||
	       error_set(error, "cannot make its code executable: %s", strerror(errno));
}

static bool assemble(const int files[FILES], const char *source, struct probe *probe,
		     struct error *error)
{
	size_t size = strlen(source), said_size;
	pid_t child = pwrite(files[SOURCE], source, size, 0) < 0 ? -errno : child_start(SIGKILL);

	if (!child)
		become_assembler(files);
	if (child < 0)
		return error_set(error, "cannot run the assembler: %s", strerror(-child));

	int killed = child_finish(child, CHILD_PATIENCE_MS);
	const char *said = contents(files[MESSAGES], &said_size);
	const char *object = contents(files[OBJECT], &size);

	if (said_size)
		return explain(said, error);

	const Elf64_Shdr *code = killed ? NULL : find_code(object, size, error);

	if (!code)
		return error_set(error,
				 "the assembler did not finish within %d s and %d MB of code",
				 CHILD_PATIENCE_MS / 1000, MAX_OBJECT >> 20);
	return !error_is_set(error) &&
	       map_code(object + code->sh_offset, code->sh_size, probe, error);
}

bool os_assemble(const char *source, struct probe *probe, struct error *error)
{
	int files[FILES];
	BLOCK_ARENA(scratch);

	for (int i = 0; i < FILES; i++)
		files[i] = memfd_create("probe", MFD_CLOEXEC);

	bool done = assemble(files, source, probe, error);

	for (int i = 0; i < FILES; i++)
		close(files[i]);
	return done;
}
