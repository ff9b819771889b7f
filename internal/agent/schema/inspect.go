package schema

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/base/suggest"
)

// The validator takes a mistake in a schema quietly: a misspelt keyword checks nothing, an unknown type
// fails every answer, and a reference to itself never ends. This file finds them before anything is sent.

// The keywords, by what their values hold.
var (
	// inPlace have schemas for the same value, and inner for a part of it.
	inPlace = []string{"allOf", "anyOf", "oneOf", "not", "if", "then", "else"}
	inner   = []string{
		"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains",
		"additionalProperties", "unevaluatedProperties", "propertyNames",
	}
	// byName have an object whose members are schemas.
	byName = []string{"properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"}
	// referring have a reference to a schema.
	referring = []string{"$ref", "$dynamicRef"}
	// numeric have a number, and plain anything else.
	numeric = []string{
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength",
		"minItems", "maxItems", "minContains", "maxContains", "minProperties", "maxProperties",
	}
	plain = []string{
		"type", "enum", "const", "required", "pattern", "uniqueItems", "dependentRequired",
	}
	types = []string{"object", "array", "string", "number", "integer", "boolean", "null"}
)

func keywords() []string { return slices.Concat(plain, numeric, referring, inPlace, inner, byName) }

type object = map[string]any

type inspection struct {
	root object
	// hasTuple is set by a list under "items", which only the older drafts have.
	hasTuple bool
	// endless is true for each reference that is being followed, and false once it is known to end.
	endless map[string]bool
	// bases are the schemas that a JSON Pointer may start from, and anchors those that have each name.
	bases   []any
	anchors map[string][]any
}

func (i *inspection) checkRoot() error {
	i.endless = map[string]bool{}
	i.bases = []any{i.root}
	i.anchors = map[string][]any{}
	i.findNamed(i.root)
	if err := i.check(i.root, "#"); err != nil {
		return err
	}
	if !slices.ContainsFunc(keywords(), func(keyword string) bool { return i.root[keyword] != nil }) {
		return errors.New(`it has no keyword such as "type", so any answer would match`)
	}
	return nil
}

// check looks at one schema and all those inside it. place is its JSON Pointer.
func (i *inspection) check(value any, place string) error {
	schema, isObject := value.(object)
	if _, isBoolean := value.(bool); !isObject && !isBoolean {
		return fmt.Errorf(`%s is not a schema, such as {"type": "string"}`, place)
	}
	if i.loops(schema) {
		return fmt.Errorf("%s refers to itself without end", place)
	}
	for _, keyword := range slices.Sorted(maps.Keys(schema)) {
		if err := checkKeyword(keyword, schema[keyword]); err != nil {
			return fmt.Errorf("at %s, %w", place, err)
		}
		if _, isList := schema[keyword].([]any); isList && keyword == "items" {
			i.hasTuple = true
		}
		children := subschemas(keyword, schema[keyword])
		for _, path := range slices.Sorted(maps.Keys(children)) {
			if err := i.check(children[path], place+"/"+path); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkKeyword(keyword string, value any) error {
	list, isList := value.([]any)
	_, isObject := value.(object)
	_, isNumber := value.(float64)
	switch {
	case keyword == "type" && !isList:
		list = []any{value}
		fallthrough
	case keyword == "type":
		for _, item := range list {
			if name, _ := item.(string); !slices.Contains(types, name) {
				return fmt.Errorf("the type %v is not one of %s", item, strings.Join(types, ", "))
			}
		}
	case (keyword == "required" || keyword == "enum") && !isList:
		return fmt.Errorf("%q must be a list", keyword)
	case slices.Contains(numeric, keyword) && !isNumber:
		return fmt.Errorf("%q must be a number", keyword)
	case slices.Contains(byName, keyword) && !isObject:
		return fmt.Errorf("%q must be an object", keyword)
	case slices.Contains(referring, keyword) && !strings.HasPrefix(fmt.Sprint(value), "#"):
		return fmt.Errorf(`%q leads out of the schema, to %v; copy that under "$defs"`, keyword, value)
	case !slices.Contains(keywords(), keyword) && keyword != "id": // which is draft 4's "$id"
		if meant, slipped := suggest.Slip(keyword, keywords()); slipped {
			return fmt.Errorf("%q is not a keyword; %s", keyword, suggest.DidYouMean(strconv.Quote(meant)))
		}
	}
	return nil
}

// subschemas returns the schemas that a keyword's value holds, by their paths.
func subschemas(keyword string, value any) map[string]any {
	found := map[string]any{}
	list, isList := value.([]any)
	switch {
	case slices.Contains(byName, keyword):
		members, _ := value.(object)
		for name, member := range members {
			if _, listsNames := member.([]any); !listsNames || keyword != "dependencies" {
				found[keyword+"/"+name] = member
			}
		}
	case !slices.Contains(inPlace, keyword) && !slices.Contains(inner, keyword):
	case isList:
		for n, item := range list {
			found[keyword+"/"+strconv.Itoa(n)] = item
		}
	default:
		found[keyword] = value
	}
	return found
}

// loops reports whether checking a value against schema can come back to the same reference for the same value.
func (i *inspection) loops(value any) bool {
	schema, isObject := value.(object)
	if !isObject {
		return false
	}
	for _, keyword := range slices.Concat(inPlace, []string{"dependentSchemas", "dependencies"}) {
		for _, branch := range subschemas(keyword, schema[keyword]) {
			if i.loops(branch) {
				return true
			}
		}
	}
	return slices.ContainsFunc(referring, func(keyword string) bool {
		reference, refers := schema[keyword].(string)
		return refers && i.isEndless(reference)
	})
}

func (i *inspection) isEndless(reference string) bool {
	if _, seen := i.endless[reference]; !seen {
		i.endless[reference] = true
		i.endless[reference] = slices.ContainsFunc(i.targets(reference), i.loops)
	}
	return i.endless[reference]
}

// findNamed notes each schema in value that has an id or an anchor.
func (i *inspection) findNamed(value any) {
	schema, _ := value.(object)
	for keyword, member := range schema {
		name, isText := member.(string)
		switch {
		case isText && keyword == "$id" && !strings.HasPrefix(name, "#"):
			i.bases = append(i.bases, schema)
		case isText && (keyword == "$id" || keyword == "$anchor" || keyword == "$dynamicAnchor"):
			name = strings.TrimPrefix(name, "#")
			i.anchors[name] = append(i.anchors[name], schema)
		}
		for _, child := range subschemas(keyword, member) {
			i.findNamed(child)
		}
	}
}

// targets returns all that a reference could mean, wherever it stands. The validator reports one that means nothing.
func (i *inspection) targets(reference string) (targets []any) {
	fragment, _ := url.PathUnescape(strings.TrimPrefix(reference, "#"))
	if fragment != "" && !strings.HasPrefix(fragment, "/") {
		return i.anchors[fragment]
	}
	for _, value := range i.bases {
		for token := range jsontext.Pointer(fragment).Tokens() {
			members, _ := value.(object)
			list, _ := value.([]any)
			value = members[token]
			if n, err := strconv.Atoi(token); err == nil && n >= 0 && n < len(list) {
				value = list[n]
			}
		}
		targets = append(targets, value)
	}
	return targets
}
