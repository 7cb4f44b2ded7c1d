package words

// IsStop reports whether a folded word or glyph says next to nothing of a
// text's subject: an article, pronoun, auxiliary or courtesy.
func IsStop(word string) bool {
	switch word {
	case // English
		"a", "about", "after", "again", "all", "also", "am", "an", "and", "any", "are", "as", "at", "be",
		"because", "been", "before", "being", "but", "by", "can", "could", "did", "do", "does", "doing",
		"each", "for", "from", "get", "gets", "got", "had", "has", "have", "here", "how", "i", "id", "if",
		"ill", "im", "in", "into", "is", "it", "its", "ive", "just", "keeps", "let", "lets", "like", "make",
		"me", "more", "my", "need", "needs", "now", "of", "ok", "okay", "on", "one", "or", "our", "out",
		"over", "please", "pls", "should", "so", "some", "than", "that", "thats", "the", "their", "them",
		"then", "there", "these", "they", "this", "those", "to", "too", "up", "us", "very", "via", "want",
		"was", "we", "were", "what", "whats", "when", "where", "which", "while", "will", "with", "would",
		"you", "your",
		// French
		"au", "aux", "avec", "c", "ca", "ce", "ces", "cet", "cette", "d", "dans", "de", "des", "du", "elle",
		"en", "est", "et", "faut", "il", "j", "je", "l", "la", "le", "les", "ma", "mais", "mes", "moi",
		"mon", "n", "ne", "nous", "ou", "par", "peux", "plait", "pour", "qu", "que", "qui", "s", "sa",
		"se", "ses", "si", "sont", "stp", "sur", "svp", "t", "te", "tu", "un", "une", "vous", "y",
		// Spanish, Portuguese, Italian and German
		"auf", "bitte", "con", "da", "das", "del", "dem", "den", "der", "di", "die", "e", "ein", "eine",
		"el", "em", "es", "fur", "ist", "las", "los", "mit", "o", "para", "por", "um", "uma", "una", "und",
		"von", "zu",
		// Russian, Chinese and Japanese
		"в", "для", "и", "из", "к", "на", "по", "с", "это",
		"的", "了", "吗", "吧", "和", "在", "我", "你", "把", "是", "请", "这", "个", "一", "下", "帮",
		"の", "を", "に", "は", "と", "し", "て", "く", "さ", "い", "す", "る", "た":
		return true
	}
	return false
}
