package format_test

import "testing"

func TestJSONLayoutsAreFound(t *testing.T) {
	const table = "b bigint, a string: 1|} / 2|∅"
	checkTextCases(t, []textCase{
		{"lines", anyJSON, "\ufeff{\"b\":1,\"a\":\"}\"}\r\n\r\n{\"b\":2}", table},
		{"an array", anyJSON, `[{"b":1,"a":"}"},{"b":2}]`, table},
		{"a pretty array", anyJSON, "[\n {\n  \"b\": 1,\n  \"a\": \"}\"\n } ,\n {\"b\": 2}\n]\n", table},
		{"pretty objects", anyJSON, "{\n \"b\": 1,\n \"a\": \"}\"\n}\n{\n \"b\": 2\n}\n", table},
		{"objects on one line", anyJSON, `{"b":1,"a":"}"}{"b":2}`, table},
		{"an array on each line", anyJSON, "[{\"b\":1,\"a\":\"}\"}]\n[]\n[{\"b\":2}]\n", table},
		{"an array and then an object", anyJSON, "[{\"b\":1,\"a\":\"}\"}]\n{\"b\":2}\n", table},
		{"single quotes", anyJSON, "{'b':1,'a':'}'}\n{\"b\":2}\n", table},
		{"comments", anyJSON.with("allowcomments=true"), "[ // all\n{\"b\":1,\"a\":\"}\"}, /* next */ {\"b\":2}]", table},
		{"nothing", anyJSON, "[]", ""},
	})
}

func TestJSONTypes(t *testing.T) {
	const mixed = `{"z":1,"d":"2024-01-31","e":{},"m":1,"n":null}` + "\n" + `{"z":NaN,"m":"x","s":{"at":["13/01/2024 10:00"]}}`
	checkTextCases(t, []textCase{
		{"guessed", anyJSON, mixed, "z double, d date, e string, m string, n string, s struct<at:array<timestamp_ntz>>: " +
			"1.0|2024-01-31|{}|1|∅|∅ / NaN|∅|∅|x|∅|{[2024-01-13 10:00:00]}"},
		{"Spark's", textKind{name: "json"}, mixed, "d string, m string, n string, s struct<at:array<string>>, z double: 2024-01-31|1|∅|∅|1.0…"},
		{"quoted numbers", anyJSON, `{"a":"12","b":18446744073709551616}`, "a string, b decimal(20,0): 12|18446744073709551616"},
		{"declared", textKind{"json", "", "userid int, m map<string,int>, b binary, t timestamp"},
			`{"userId":1,"m":{"k":2},"b":"aGk=","t":60,"other":[{}]}`, "1|{k -> 2}|hi|1970-01-01 00:01:00"},
		{"order of keys", anyJSON, `{"s":{"a":NaN,"b":1}}` + "\n" + `{"s":{"b":2,"c":3}}`, "s struct<a:string,b:bigint,c:bigint>: {NaN, 1, null} / {null, 2, 3}"},
		{"escapes", anyJSON, `{"\u0061":"\"\ud83d\ude00\\"}` + "\n" + `{"a":"b"}`, `a string: "😀\ / b`},
	})
}

func TestBadJSONIsAnErrorUnlessAModeAllowsIt(t *testing.T) {
	const broken = "{\"a\":1}\n{\"a\":\n{\"a\":3}\n"
	checkTextCases(t, []textCase{
		{"a broken line", anyJSON, broken, `error: file "FILE", line 2: the record is not valid JSON`},
		{"permissive", anyJSON.with("mode=permissive"), broken, `a bigint, _corrupt_record string: 1|∅ / ∅|{"a": / 3|∅`},
		{"dropped", anyJSON.with("mode=dropmalformed"), broken, "a bigint: 1 / 3"},
		{"not an object", anyJSON, "{\"a\":1}\n7\n", `error: file "FILE", line 2: the record is not a JSON object`},
		{"a number in the array", anyJSON, "[{\"a\":1},\n7,{\"a\":2}]", `error: file "FILE", line 1: the text here is not…`},
		{"no comma", anyJSON, "[{\"a\":1}\n{\"a\":2}]", `error: file "FILE", line 2: the text here is not…`},
		{"cut after a record", anyJSON, "[{\"a\":1},\n{\"a\":2}", `error: file "FILE", line 2: the array is never closed`},
		{"cut within one", anyJSON, "[{\"a\":1},\n{\"a\"", `error: file "FILE", line 2: the record is never closed`},
		{"a value", textKind{"json", "", "a array<int>"}, "{\"a\":[]}\n{\"a\":[\"x\"]}", `error: file "FILE", line 2: column "a" is of type array<int>…`},
	})
}
