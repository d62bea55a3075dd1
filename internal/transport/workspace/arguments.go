package workspace

import (
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/facteur-mail/facteur/gen/call"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/platform/opt"
)

// pairsOf returns the fields of a call that are set, as pairs of name and value. A pointer to a zero value is set.
func pairsOf(c call.Call) (pairs []any) {
	for field, value := range reflect.ValueOf(c).Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); !value.IsZero() {
			pairs = append(pairs, name, reflect.Indirect(value).Interface())
		}
	}
	return pairs
}

// arguments turns a form into the arguments of a tool. Those that nest are put together from several fields.
func arguments(tool *tools.Tool, form url.Values) map[string]any {
	args := flatArguments(tool, form)
	switch tool.Name {
	case call.SaveContact{}.Tool():
		if form.Has(call.SaveContactLabels) {
			args[call.SaveContactLabels], args[call.SaveContactFields] = typedLines(form.Get(call.SaveContactLabels)), typedFields(form)
		}
	case call.ImportContacts{}.Tool():
		args[call.ImportContactsContacts] = []map[string]string{given(form, "", call.ImportContactsContactsEmail, call.ImportContactsContactsName)}
	case call.SaveCampaign{}.Tool():
		args[call.SaveCampaignSteps] = typedSteps(form)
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

const subjectField, textField, htmlField = call.SaveCampaignStepsVariantsSubject, call.SaveCampaignStepsVariantsText, call.SaveCampaignStepsVariantsHTML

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
			if variant := given(form, variantPrefix(i, j), subjectField, textField, htmlField); len(variant) > 0 {
				variants = append(variants, variant)
			}
		}
		if len(variants) == 0 {
			continue
		}
		var delay any = form.Get(delayField(i)) // the gate refuses what is no number
		if days, err := strconv.Atoi(form.Get(delayField(i))); err == nil {
			delay = days
		}
		steps = append(steps, map[string]any{call.SaveCampaignStepsVariants: variants, call.SaveCampaignStepsDelayDays: delay})
	}
	return steps
}
