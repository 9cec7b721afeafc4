package model

import "testing"

func TestSnakeCase(t *testing.T) {
	for name, want := range map[string]string{
		"Search": "search", "GetHTTPStatus": "get_http_status", "userIDs": "user_ids", "ID": "id", "x": "x",
		"URLsByHost": "urls_by_host", "ListAPIs": "list_apis", "URLIsValid": "url_is_valid", "ExportPDFAsText": "export_pdf_as_text",
		"parseIPv4Addr": "parse_ipv4_addr", "OAuthToken": "oauth_token", "Base64Encode": "base64_encode", "S3URL": "s3_url", "SHA256": "sha256",
		"already_snake": "already_snake", "type_": "type", "Get_HTTP": "get_http", "GrößeÄndern": "größe_ändern", "xMin": "x_min",
	} {
		if got := SnakeCase(name); got != want {
			t.Errorf("SnakeCase(%q) = %q, want %q", name, got, want)
		}
	}
}
