//! What programmers name things, and how their code starts.

use super::{Cue, Rows};

pub const PHRASES: Rows = &[
    (
        Cue::PromptName,
        "prompt*|instruction*|rubric*|preamble|system|few shot*|fewshot*|template*|tmpl|jinja*|\
         j 2|hbs|mustache|liquid",
    ),
    (
        Cue::ExampleName,
        "few shot*|fewshot*|output format|response format|json format|format instruction*|\
         schema example|input schema|output schema|response schema",
    ),
    (
        Cue::MessageName,
        "error|errorf|exception|warn|warning|warnings|debug|log|logger|panic|bail|anyhow|\
         assert*|expect|help|epilog|usage|deprecated|println|eprintln|print|echo|doc|docs|\
         docstring|readme",
    ),
    (Cue::CannedName, "mock*|fake*|stub*|canned|dummy|fixture*|fallback"),
    (
        Cue::RecordName,
        "result|results|response|responses|reply|completion|output|outputs|log|logs|transcript*|\
         report|trace|history",
    ),
    (
        Cue::DocumentName,
        "readme*|changelog*|changes|history|contributing|license*|notice|metadata|pkg-info|faq|\
         release*|migration*|docs|doc|documentation|tutorial*|blog|guide|guides",
    ),
    (Cue::ProgramEnding, "html|htm|css|js|ts|py|rs|go|java|cs|sql|sh|toml|ini|cfg|conf|env"),
    (
        Cue::CodeFence,
        "```py*|```ts|```typescript|```js|```javascript|```rust|```go|```java|```csharp|```bash|\
         ```ruby|```php|```kotlin|```swift|```curl|```http|\
         ```sh|```shell|```console|pip install|npm install",
    ),
    (
        Cue::Statement,
        "const|let|var|function|import|def|async|await|export|if (|for (|while (|} else|\
         return {|return [|//",
    ),
    (Cue::Declaration, "type|interface|struct|class|message|input"),
];
