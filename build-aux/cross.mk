# The rules of the cross builds, which Automake would not understand.
# $(1) is Debian's name for the architecture, $(2) is GNU's, $(3) starts the names of its variables,
# and $(4) is the Debian suite that its Jansson comes from.
define cross_rules
$(1)_compile = $$($(3)_CC) $$(DEFS) $$(DEFAULT_INCLUDES) -I$(1)/jansson/usr/include \
	$$(filter-out $$(JANSSON_CFLAGS) $$(CPUID_CFLAGS),$$(AM_CPPFLAGS)) $$(AM_CFLAGS) $$($(3)_CFLAGS) \
	-MMD -MP -c -o $$@ $$<
$(1)_link = $$($(3)_CC) $$(AM_CFLAGS) $$($(3)_CFLAGS) $$($(3)_LINK_OPTIONS) -static -o $$@ $$^ \
	-L$(1)/jansson/usr/lib/$(2)-linux-gnu -ljansson -lm

$(1)/jansson:
	@command -v $$(firstword $$($(3)_CC)) >/dev/null || { echo "$$($(3)_CC) is missing:" \
		"install gcc-$(2)-linux-gnu and libc6-dev-$(1)-cross" >&2; exit 1; }
	@$$(MKDIR_P) $(1)
	$$(AM_V_GEN)unpacked=$$$$($$(top_srcdir)/build-aux/debian package $(4) $(1) libjansson-dev) && \
		ln -sfn "$$$$unpacked" $$@

$(1)/%.o: %.c | $(1)/jansson
	@$$(MKDIR_P) $$(@D)
	$$(AM_V_CC)$$($(1)_compile)

$(1)/%.o: %.S | $(1)/jansson
	@$$(MKDIR_P) $$(@D)
	$$(AM_V_CPPAS)$$($(1)_compile)

pmucheck-$(1): $$($(1)_objects)
	$$(AM_V_CCLD)$$($(1)_link)

-include $$(wildcard $$($(1)_objects:.o=.d) $(1)/tests/*/*.d)
endef

$(eval $(call cross_rules,arm64,aarch64,ARM64,bookworm))
$(eval $(call cross_rules,riscv64,riscv64,RISCV64,trixie))
