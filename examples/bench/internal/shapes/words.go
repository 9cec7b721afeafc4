package shapes

import "strings"

var keyWords = strings.Fields(`id name type path query limit page user owner repo branch title body label state status kind mode
	start end date time zone city region country address amount price currency quantity total count size width height
	source target parent project account customer order item file folder url tag note message channel thread filter sort
	field value key include max min timeout retry priority category description language version namespace configuration x y`)

var enumWords = strings.Fields(`low normal high urgent open closed merged draft asc desc public private internal read write admin
	pending in_progress completed cancelled daily weekly monthly json csv markdown USD EUR GBP auto manual s m xl`)

// A script is the language of the free text in some arguments.
type script struct {
	name  string
	words []string
	// escaped writes all but ASCII as \u escapes, as Python's json.dumps does by default.
	escaped bool
}

var (
	english = strings.Fields(`the a of to and for with from please send check update weekly report meeting notes invoice delivery
		customer asked about new release before Friday after lunch review budget draft plan team office north station 12 2026 Q3`)
	accented = strings.Fields(`le la de et pour avec réunion équipe déjà livraison facture à côté über Größe für Straße nächste Woche
		und der Bericht mañana reunión año envío el informe São Paulo ação smörgås Kraków Łódź plan 12 2026`)
	nonLatin = strings.Fields(`отчёт встреча завтра заказ доставка и на 報告書 会議の予定 ありがとう 東京 请确认订单 明天 发货
		회의 일정 αναφορά παραγγελία تقرير اجتماع रिपोर्ट बैठक 📈 ✅ API 2026`)

	scripts = []script{
		{"ASCII", english, false},
		{"accented", accented, false},
		{"non-Latin", nonLatin, false},
		{"escaped", append(accented, nonLatin...), true},
	}
)
