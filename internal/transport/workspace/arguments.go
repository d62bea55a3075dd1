package workspace

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/opt"
)

// arguments turns a form into the arguments of a tool. Those that nest are put together from several fields.
func arguments(tool *tools.Tool, form url.Values) map[string]any {
	args := flatArguments(tool, form)
	switch tool.Name {
	case "save_contact":
		if form.Has("labels") {
			args["labels"], args["fields"] = typedLines(form.Get("labels")), typedFields(form)
		}
	case "import_contacts":
		args["contacts"] = []map[string]string{given(form, "", "email", "name")}
	case "save_campaign":
		args["steps"] = typedSteps(form)
	}
	return args
}

// flatArguments gives a form's fields the types that a tool declares. What does not fit is left for the gate to refuse.
func flatArguments(tool *tools.Tool, form url.Values) map[string]any {
	args := map[string]any{}
	for _, param := range tool.Params {
		typed := strings.ReplaceAll(strings.Join(form[param.Name], "\n"), "\r\n", "\n")
		if typed == "" && !slices.Contains(form[clearsField], param.Name) {
			continue
		}
		args[param.Name] = typed
		switch param.Type {
		case "boolean":
			args[param.Name] = typed == "true"
		case "integer":
			if n, err := strconv.Atoi(typed); err == nil {
				args[param.Name] = n
			}
		case "array":
			args[param.Name] = opt.List(strings.FieldsFunc(typed, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }))
		}
	}
	return args
}

// given returns those of the named fields, each after a prefix, that are not blank.
func given(form url.Values, prefix string, names ...string) map[string]string {
	values := map[string]string{}
	for _, name := range names {
		if typed := form.Get(prefix + name); strings.TrimSpace(typed) != "" {
			values[name] = strings.ReplaceAll(typed, "\r\n", "\n")
		}
	}
	return values
}

func typedLines(typed string) []string {
	lines := []string{}
	for line := range strings.Lines(typed) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func fieldPrefix(n int) string { return fmt.Sprintf("fields.%d.", n) }

func typedFields(form url.Values) map[string]string {
	fields := map[string]string{}
	for n := 0; form.Has(fieldPrefix(n) + "name"); n++ {
		if field := given(form, fieldPrefix(n), "name", "value"); len(field) > 0 {
			fields[field["name"]] = field["value"]
		}
	}
	return fields
}

func delayField(step int) string { return fmt.Sprintf("steps.%d.delay_days", step) }

func variantPrefix(step, variant int) string {
	return fmt.Sprintf("steps.%d.variants.%d.", step, variant)
}

// typedSteps leaves out the variants that are blank, and the steps that then have none.
func typedSteps(form url.Values) []map[string]any {
	steps := []map[string]any{}
	for i := range mostSteps {
		var variants []map[string]string
		for j := range mostVariants {
			if variant := given(form, variantPrefix(i, j), "subject", "text", "html"); len(variant) > 0 {
				variants = append(variants, variant)
			}
		}
		if len(variants) == 0 {
			continue
		}
		step := map[string]any{"variants": variants, "delay_days": form.Get(delayField(i))} // the gate refuses what is no number
		if days, err := strconv.Atoi(form.Get(delayField(i))); err == nil {
			step["delay_days"] = days
		}
		steps = append(steps, step)
	}
	return steps
}
