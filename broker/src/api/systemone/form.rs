//! Jev's multipart form, rewritten as the JSON body that means the same. So both share the cache,
//! whatever the boundary and the names of the parts.

use super::fields::{Fields, MAX_FIELDS, fields_of};
use axum::http::{HeaderMap, header};
use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use decision_broker_engine::text::quote;
use indexmap::IndexMap;
use serde_json::value::{RawValue, to_raw_value};
use std::convert::Infallible;

const REQUEST: &str = "request";
const IMAGE_TYPES: [&str; 4] = [
    "image/png",
    "image/jpeg",
    "image/jpg",
    "application/octet-stream",
];
const SIGNATURES: [(&[u8], &str); 2] = [(b"\x89PNG", "png"), (b"\xff\xd8\xff", "jpeg")];

/// By the name of their part.
type Images = IndexMap<String, Bytes>;

/// Jev's rules for a form, which it can no longer check itself. Names are quoted.
#[derive(Debug, thiserror::Error)]
pub enum BadForm {
    #[error("the body is not valid multipart/form-data: {0}")]
    Syntax(#[from] multer::Error),
    #[error("the first part must be named `request`, and hold the JSON body")]
    NoRequest,
    #[error("the part `request` must be a JSON object, as must its `assets` and each of them")]
    Json(#[from] serde_json::Error),
    #[error("each part needs a name of its own, and {0} is empty or taken")]
    Name(String),
    #[error("a form may have at most {MAX_FIELDS} images")]
    TooMany,
    #[error("the part {0} must be a PNG or JPEG image")]
    NoImage(String),
    #[error("an asset names the part {0}, which is missing or belongs to another asset")]
    Missing(String),
    #[error("no asset names the part {0}; set an asset's `part` to it, or leave it out")]
    Unused(String),
    #[error(
        "with its images in base64 the body is past the limit of {mib} MiB; send fewer or smaller ones"
    )]
    TooLarge { mib: usize },
}

/// `None` if the body is no form.
pub fn boundary(headers: &HeaderMap) -> Result<Option<String>, BadForm> {
    let content_type = headers
        .get(header::CONTENT_TYPE)
        .and_then(|value| value.to_str().ok())
        .filter(|text| text.to_ascii_lowercase().starts_with("multipart/"));
    Ok(content_type.map(multer::parse_boundary).transpose()?)
}

pub async fn to_json(body: Bytes, boundary: String, max_bytes: usize) -> Result<Bytes, BadForm> {
    let (request, mut images) = parts(body, boundary).await?;
    let encoded: usize = images
        .values()
        .map(|image| image.len().div_ceil(3) * 4)
        .sum();
    if request.len() + encoded > max_bytes {
        return Err(BadForm::TooLarge {
            mib: max_bytes >> 20,
        });
    }
    let mut fields = fields_of(&request)?;
    let assets = fields.get("assets").filter(|json| json.get() != "null");
    let assets = assets
        .map(|json| inline_all(json, &mut images))
        .transpose()?;
    if let Some((name, _)) = images.first() {
        return Err(BadForm::Unused(quote(name)));
    }
    if let Some(assets) = &assets {
        fields.insert("assets".into(), assets);
    }
    Ok(serde_json::to_vec(&fields)?.into())
}

async fn parts(body: Bytes, boundary: String) -> Result<(Bytes, Images), BadForm> {
    let chunks = futures::stream::iter([Ok::<_, Infallible>(body)]);
    let mut form = multer::Multipart::new(chunks, boundary);
    let first = form.next_field().await?;
    let first = first.filter(|part| part.name() == Some(REQUEST));
    let request = first.ok_or(BadForm::NoRequest)?.bytes().await?;

    let mut images = Images::new();
    while let Some(part) = form.next_field().await? {
        let name = part.name().unwrap_or_default().to_owned();
        if name.is_empty() || name == REQUEST || images.contains_key(&name) {
            return Err(BadForm::Name(quote(&name)));
        }
        if images.len() == MAX_FIELDS {
            return Err(BadForm::TooMany);
        }
        let content_type = part.content_type().map(|mime| mime.essence_str());
        if content_type.is_some_and(|given| !IMAGE_TYPES.contains(&given)) {
            return Err(BadForm::NoImage(quote(&name)));
        }
        images.insert(name, part.bytes().await?);
    }
    Ok((request, images))
}

/// Takes each image that an asset names out of `images`.
fn inline_all(assets: &RawValue, images: &mut Images) -> Result<Box<RawValue>, BadForm> {
    let mut inlined = IndexMap::new();
    for (reference, asset) in fields_of(assets.get().as_bytes())? {
        inlined.insert(
            reference,
            inline(fields_of(asset.get().as_bytes())?, images)?,
        );
    }
    Ok(to_raw_value(&inlined)?)
}

fn inline(mut asset: Fields, images: &mut Images) -> Result<Box<RawValue>, BadForm> {
    let part = asset.shift_remove("part").map_or("null", RawValue::get);
    let Some(name) = serde_json::from_str::<Option<String>>(part)? else {
        return Ok(to_raw_value(&asset)?);
    };
    let image = images.swap_remove(&name);
    let image = image.ok_or_else(|| BadForm::Missing(quote(&name)))?;
    let format = SIGNATURES
        .iter()
        .find(|(start, _)| image.starts_with(start));
    let format = match (asset.get("format"), format) {
        (Some(&given), _) if given.get() != "null" => given.to_owned(),
        (_, Some((_, format))) => to_raw_value(format)?,
        (_, None) => return Err(BadForm::NoImage(quote(&name))),
    };
    let data = to_raw_value(&BASE64_STANDARD.encode(image))?;

    let mut inlined: Fields = asset;
    inlined.insert("format".into(), &format);
    inlined.insert("data_base64".into(), &data);
    Ok(to_raw_value(&inlined)?)
}
