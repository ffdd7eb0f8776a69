//! The language of new columns: `NAME = EXPRESSION`.

use crate::{Error, Opt, Result};

/// Parsing and evaluation recurse once for each operator or bracket, so their number is limited.
const MOST_OPERATORS: usize = 500;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Expression {
    Number(f64),
    Column(String),
    Arithmetic(char, Box<[Self; 2]>),
    Call(Function, Box<Self>),
    Impulse(String),
    Step(String),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Function {
    Log,
    Diff,
    Lag(usize),
    Rises,
    Falls,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Definition {
    pub name: String,
    pub expression: Expression,
}

impl Expression {
    /// Every part of the expression, itself included.
    pub fn parts(&self) -> Vec<&Self> {
        let operands = match self {
            Self::Arithmetic(_, operands) => &operands[..],
            Self::Call(_, operand) => std::slice::from_ref(&**operand),
            _ => &[],
        };
        operands.iter().flat_map(Self::parts).chain([self]).collect()
    }
}

impl Definition {
    pub fn parse(text: &str) -> Result<Self> {
        let fail = |cause: String| {
            let help = "write NAME = EXPRESSION, from + - * /, numbers, columns, log(x), diff(x), lag(x, n), rises(x), \
                        falls(x), impulse(DATE) and step(DATE); put a name with spaces or signs in quotes";
            Error::usage(format!("{} `{}`: {cause}", Opt::Define, text.chars().take(200).collect::<String>()), help)
        };
        let (name, formula) = text.split_once('=').ok_or_else(|| fail("there is no `=`".into()))?;
        let name = name.trim().trim_matches(QUOTES);
        if name.is_empty() {
            return Err(fail("the new column has no name".into()));
        }
        if formula.matches(['+', '-', '*', '/', '(']).count() > MOST_OPERATORS {
            return Err(fail(format!("the limit is {MOST_OPERATORS} operators")));
        }
        let mut parser = Parser { rest: formula };
        let expression = parser.sum().map_err(fail)?;
        match parser.rest.trim() {
            "" => Ok(Self { name: name.into(), expression }),
            _ => Err(fail(parser.expected("an operator"))),
        }
    }
}

const QUOTES: [char; 3] = ['"', '\'', '`'];

struct Parser<'a> {
    rest: &'a str,
}

type Parsed<T> = std::result::Result<T, String>;

impl<'a> Parser<'a> {
    fn expected(&self, what: &str) -> String {
        match self.rest.trim() {
            "" => format!("{what} is missing at the end"),
            rest => format!("expected {what} at `{rest}`"),
        }
    }

    fn take(&mut self, signs: &[char]) -> Option<char> {
        let sign = self.rest.trim_start().chars().next().filter(|sign| signs.contains(sign))?;
        self.rest = &self.rest.trim_start()[1..];
        Some(sign)
    }

    /// The text up to `end`, which is passed over.
    fn until(&mut self, end: char) -> Parsed<&'a str> {
        let text;
        (text, self.rest) = self.rest.split_once(end).ok_or_else(|| format!("a closing {end} is missing"))?;
        Ok(text)
    }

    fn chain(&mut self, signs: &[char], operand: fn(&mut Self) -> Parsed<Expression>) -> Parsed<Expression> {
        let mut left = operand(self)?;
        while let Some(sign) = self.take(signs) {
            left = Expression::Arithmetic(sign, Box::new([left, operand(self)?]));
        }
        Ok(left)
    }

    fn sum(&mut self) -> Parsed<Expression> {
        self.chain(&['+', '-'], |parser| parser.chain(&['*', '/'], Self::factor))
    }

    fn closed(&mut self, inner: Expression) -> Parsed<Expression> {
        self.take(&[')']).map(|_| inner).ok_or_else(|| self.expected("`)`"))
    }

    fn factor(&mut self) -> Parsed<Expression> {
        if let Some(sign) = self.take(&['+', '-']) {
            return Ok(Expression::Arithmetic(sign, Box::new([Expression::Number(0.0), self.factor()?])));
        }
        if self.take(&['(']).is_some() {
            return self.sum().and_then(|inner| self.closed(inner));
        }
        if let Some(quote) = self.take(&QUOTES) {
            return Ok(Expression::Column(self.until(quote)?.into()));
        }
        let word = self.word()?;
        if self.take(&['(']).is_some() {
            return self.call(word);
        }
        Ok(word
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .map_or(Expression::Column(word.into()), Expression::Number))
    }

    /// A number or a name. Names may start with a digit, as `3M` does.
    fn word(&mut self) -> Parsed<&'a str> {
        let text = self.rest.trim_start();
        let length = |text: &str| text.find(|c: char| !c.is_alphanumeric() && !"_.".contains(c)).unwrap_or(text.len());
        let mut end = length(text);
        if text[..end].ends_with(['e', 'E']) && text[end..].starts_with(['+', '-']) {
            let with_exponent = end + 1 + length(&text[end + 1..]);
            end = if text[..with_exponent].parse::<f64>().is_ok() { with_exponent } else { end };
        }
        if end == 0 {
            return Err(self.expected("a number or a column"));
        }
        self.rest = &text[end..];
        Ok(&text[..end])
    }

    fn call(&mut self, name: &str) -> Parsed<Expression> {
        let mut date = || self.until(')').map(|date| date.trim().trim_matches(QUOTES).to_string());
        let mut function = match name {
            "impulse" => return date().map(Expression::Impulse),
            "step" => return date().map(Expression::Step),
            "log" => Function::Log,
            "diff" => Function::Diff,
            "lag" => Function::Lag(1),
            "rises" => Function::Rises,
            "falls" => Function::Falls,
            _ => return Err(format!("there is no function `{name}`")),
        };
        let operand = self.sum()?;
        if name == "lag" && self.take(&[',']).is_some() {
            let fault = self.expected("a whole number of rows from 0 on");
            function = Function::Lag(self.word().ok().and_then(|rows| rows.parse().ok()).ok_or(fault)?);
        }
        self.closed(Expression::Call(function, Box::new(operand)))
    }
}
