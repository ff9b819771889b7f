module nacre

go 1.26.8

require (
	github.com/BurntSushi/toml v1.6.0
	github.com/go-json-experiment/json v1.27.2
	github.com/hbollon/go-edlib v1.8.0
	github.com/joho/godotenv v1.5.1
	golang.org/x/text v0.45.0
)
